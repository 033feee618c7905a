package dev.weft.benchmarks.throughput.load;

import dev.weft.benchmarks.harness.Ledger;

/** Work that a thread repeats for as long as it is its daemon's turn. */
interface FlatOut {
  void once() throws Exception;

  /** A failure ends the process, since a lighter load would pass for a slower daemon. */
  static void repeat(Ledger ledger, FlatOut work) {
    new Thread(
            () -> {
              try {
                while (true) {
                  if (ledger.get(Ledger.Count.TURNS) > 0) {
                    work.once();
                  } else {
                    Thread.sleep(20);
                  }
                }
              } catch (Throwable failure) {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            })
        .start();
  }
}
