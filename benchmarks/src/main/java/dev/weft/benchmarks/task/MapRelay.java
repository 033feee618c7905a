package dev.weft.benchmarks.task;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;

import dev.weft.benchmarks.harness.Machine;
import dev.weft.yarn.MapReduce;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A job whose maps run one at a time, each with JVM flags of its own. */
final class MapRelay {
  private static final int POLL_MILLIS = 5;

  /** Undoes the test cluster's flags, and has the shell that launches a map wait for the rest. */
  private static final String OPTIONS =
      "-Xmx200m -XX:-UseSerialGC -XX:TieredStopAtLevel=4"
          + " `until [ -e FLAGS ]; do sleep 0.05; done; cat FLAGS; rm FLAGS`";

  private final Path flagsFile;
  private final Path report;
  private final CompletableFuture<?> job;

  record Life(double startMillis, double peakMegabytes) {}

  MapRelay(MapReduce cluster, int maps, Path folder) {
    flagsFile = folder.resolve("flags");
    report = folder.resolve("started");
    Map<String, String> settings =
        Map.of(
            "mapreduce.map.java.opts",
            OPTIONS.replace("FLAGS", flagsFile.toString()),
            "mapreduce.job.running.map.limit",
            "1",
            "mapreduce.job.reduces",
            "0",
            "report.start",
            report.toString());
    job = CompletableFuture.runAsync(() -> cluster.wordCount(maps, settings));
  }

  /** Lets the next map start, and returns once its JVM has exited. */
  Life next(List<String> flags) throws IOException, InterruptedException {
    // They become part of a command that a second shell reads.
    String words = flags.stream().map(flag -> "'" + flag + "'").collect(joining(" "));
    Path draft = Files.writeString(flagsFile.resolveSibling("draft"), words);
    Files.move(draft, flagsFile, ATOMIC_MOVE);
    while (!Files.exists(report)) {
      if (job.isDone()) {
        job.join();
        throw new IllegalStateException("the job ended early; see " + report.getParent());
      }
      Thread.sleep(POLL_MILLIS);
    }
    String[] pidAndMillis = Files.readString(report).split(" ", 2);
    ProcessHandle jvm = ProcessHandle.of(Long.parseLong(pidAndMillis[0])).orElseThrow();
    Files.delete(report);
    double peak = 0;
    while (jvm.isAlive()) {
      peak = Math.max(peak, Machine.peakMegabytes(jvm));
      Thread.sleep(POLL_MILLIS);
    }
    return new Life(Double.parseDouble(pidAndMillis[1]), peak);
  }
}
