package dev.weft.benchmarks.resourcemanager;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a JVM's compilers go first. A warm-up keeps dozens of threads busy, and with an equal share
 * of the cores a compiler needs many minutes for its queue. Priorities do not change CPU times.
 */
final class Compilers {
  private Compilers() {}

  static boolean isCompiler(String statOfThread) {
    return statOfThread.contains(" CompilerThre)");
  }

  /** Lowers all other threads, and so those that they start later. */
  static void favourIn(long pid) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("renice", "-n", "19", "-p"));
    try (DirectoryStream<Path> threads =
        Files.newDirectoryStream(Path.of("/proc/" + pid, "task"))) {
      for (Path thread : threads) {
        if (!isCompiler(Usage.statOf(thread))) {
          command.add(thread.getFileName().toString());
        }
      }
    }
    // It complains of a thread that has ended meanwhile, and goes on.
    new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(Redirect.DISCARD)
        .start()
        .waitFor();
  }
}
