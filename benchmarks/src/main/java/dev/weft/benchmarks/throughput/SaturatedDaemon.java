package dev.weft.benchmarks.throughput;

import static dev.weft.benchmarks.harness.Ledger.Count.CALLS;
import static dev.weft.benchmarks.harness.Ledger.Count.CONTAINERS;
import static dev.weft.benchmarks.harness.Ledger.Count.TURNS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weft.benchmarks.harness.Ledger;
import dev.weft.benchmarks.harness.Trial;
import dev.weft.yarn.ClusterSpec;
import dev.weft.yarn.Jvm;
import dev.weft.yarn.YarnCluster;
import java.util.List;

/** One daemon, and the process that keeps it saturated while it has its turn. */
final class SaturatedDaemon implements AutoCloseable {
  /** Lets the load get up to speed, and afterwards the daemon empty its queues. */
  private static final int SETTLE_MILLIS = 500;

  /** What it did in a second of one turn. */
  record Rates(double calls, double containers) {}

  private final Trial trial;
  private final Ledger ledger;
  private final YarnCluster cluster;
  private final Jvm load;

  /** It owns the trial from here on. */
  SaturatedDaemon(Trial trial, ClusterSpec spec, List<String> loadAndArguments) {
    this.trial = trial;
    ledger = trial.ledger();
    cluster = spec.start();
    load = cluster.run("load", List.of(ledger.flag()), List.of(Trial.CLASSES), loadAndArguments);
  }

  /** Returns once the load has set itself up, which it shows by this count. */
  void awaitFirst(Ledger.Count count) throws InterruptedException {
    ledger.add(TURNS, 1);
    while (ledger.get(count) == 0) {
      requireLoad();
      MILLISECONDS.sleep(SETTLE_MILLIS);
    }
    ledger.add(TURNS, -1);
  }

  Rates takeTurn(int millis) throws InterruptedException {
    ledger.add(TURNS, 1);
    MILLISECONDS.sleep(SETTLE_MILLIS);
    long calls = ledger.get(CALLS);
    long containers = ledger.get(CONTAINERS);
    long start = System.nanoTime();
    MILLISECONDS.sleep(millis);
    double seconds = (double) (System.nanoTime() - start) / 1e9;
    Rates rates =
        new Rates(
            (double) (ledger.get(CALLS) - calls) / seconds,
            (double) (ledger.get(CONTAINERS) - containers) / seconds);
    ledger.add(TURNS, -1);
    MILLISECONDS.sleep(SETTLE_MILLIS);
    requireLoad();
    return rates;
  }

  private void requireLoad() {
    if (!load.process().isAlive()) {
      throw trial.failure("the load generator has stopped");
    }
  }

  @Override
  public void close() {
    load.process().destroy();
    cluster.close();
    trial.close();
  }
}
