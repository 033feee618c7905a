package dev.weft.yarn.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.hadoop.conf.Configuration;

/**
 * Tells a benchmark that a map has started. It writes its pid and its JVM's age in milliseconds to
 * the file that {@code report.start} names, and goes on once that file has been deleted.
 */
final class StartUpReport {
  private StartUpReport() {}

  static void sendIfAsked(Configuration settings) throws IOException, InterruptedException {
    String name = settings.get("report.start");
    if (name == null) {
      return;
    }
    long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
    String pid = new File("/proc/self").getCanonicalFile().getName();
    Path draft = Files.write(Paths.get(name + ".new"), (pid + " " + uptime).getBytes(UTF_8));
    Path report = Files.move(draft, Paths.get(name), ATOMIC_MOVE);
    while (Files.exists(report)) {
      Thread.sleep(5);
    }
  }
}
