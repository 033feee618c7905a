package dev.weft.benchmarks.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weft.benchmarks.harness.Ledger;
import dev.weft.benchmarks.harness.Machine;
import dev.weft.benchmarks.harness.Store;
import dev.weft.benchmarks.harness.Trial;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;

/** One life of {@link OneCall}: milliseconds since just before its process began, and megabytes. */
record Launch(
    double toMain,
    double toEndOfMain,
    double toExit,
    double peakInMain,
    double peakInLife,
    long callsReported) {

  static Launch measure(Trial trial, List<String> flags) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = trial.start(flags, OneCall.class);
    try (BufferedReader out = process.inputReader(UTF_8)) {
      awaitLine(out, OneCall.REACHED, trial);
      double toMain = millisSince(start);
      awaitLine(out, OneCall.FINISHED, trial);
      double toEndOfMain = millisSince(start);
      double peakInMain = Machine.peakMegabytes(process.toHandle());
      process.getOutputStream().close();
      double peakInLife = peakInMain;
      while (!process.waitFor(5, MILLISECONDS)) {
        peakInLife = Math.max(peakInLife, Machine.peakMegabytes(process.toHandle()));
      }
      double toExit = millisSince(start);
      long reported = trial.totals().of(Store.METRIC) + trial.ledger().get(Ledger.Count.SPANS);
      return new Launch(toMain, toEndOfMain, toExit, peakInMain, peakInLife, reported);
    }
  }

  private static void awaitLine(BufferedReader out, String wanted, Trial trial) {
    if (out.lines().noneMatch(wanted::equals)) {
      throw trial.failure("the program ended before it printed \"" + wanted + "\"");
    }
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
