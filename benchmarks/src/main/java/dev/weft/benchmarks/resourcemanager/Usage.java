package dev.weft.benchmarks.resourcemanager;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The work that a ResourceManager has done, and the CPU that it took: in all, and in some threads.
 */
record Usage(
    long heartbeats, long applications, double micros, double compilerMicros, double weftMicros) {
  private static final double MICROS_PER_TICK = 10_000;

  static Usage of(long pid, long heartbeats, long applications) throws IOException {
    Path process = Path.of("/proc/" + pid);
    double micros = micros(Files.readString(process.resolve("stat")));
    double compiler = 0;
    double weft = 0;
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(process.resolve("task"))) {
      for (Path thread : threads) {
        String stat = statOf(thread);
        compiler += Compilers.isCompiler(stat) ? micros(stat) : 0;
        weft += stat.contains(" (weft") ? micros(stat) : 0;
      }
    }
    return new Usage(heartbeats, applications, micros, compiler, weft);
  }

  Usage since(Usage earlier) {
    return new Usage(
        heartbeats - earlier.heartbeats,
        applications - earlier.applications,
        micros - earlier.micros,
        compilerMicros - earlier.compilerMicros,
        weftMicros - earlier.weftMicros);
  }

  double perHeartbeat(double total) {
    return total / (double) heartbeats;
  }

  double microsPerHeartbeat() {
    return perHeartbeat(micros);
  }

  /** Compiling is paid once, so this is nearer to what a daemon pays after hours. */
  double microsWithoutCompiling() {
    return perHeartbeat(micros - compilerMicros);
  }

  static String statOf(Path thread) {
    try {
      return Files.readString(thread.resolve("stat"));
    } catch (IOException threadHasEnded) {
      return "";
    }
  }

  /**
   * User and system time: fields 14 and 15 of a line that has the name, in brackets, as its 2nd.
   */
  private static double micros(String stat) {
    String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Double.parseDouble(fromThird[11]) + Double.parseDouble(fromThird[12]))
        * MICROS_PER_TICK;
  }
}
