package dev.weft.yarn.mapreduce;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/**
 * What a job's settings plant in its maps: {@code fault.slow.map} and {@code fault.failing.map} are
 * a map's number, {@code fault.failing.attempts} is how often that one fails, and {@code
 * fault.slow.node} is a NodeManager's host and port.
 */
final class Faults {
  private static final long LEAST_DELAY_MILLIS = 20_000;

  private Faults() {}

  static void strike(TaskAttemptContext context) throws IOException, InterruptedException {
    Configuration settings = context.getConfiguration();
    TaskAttemptID attempt = context.getTaskAttemptID();
    int map = attempt.getTaskID().getId();
    String node = System.getenv("NM_HOST") + ":" + System.getenv("NM_PORT");
    if (map == settings.getInt("fault.slow.map", -1)
        || node.equals(settings.get("fault.slow.node"))) {
      // Starting is most of a healthy map's time, so this stands out on a loaded machine too.
      long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
      Thread.sleep(Math.max(LEAST_DELAY_MILLIS, 3 * uptime));
    }
    if (map == settings.getInt("fault.failing.map", -1)
        && attempt.getId() < settings.getInt("fault.failing.attempts", 1)) {
      throw new IOException("cannot load the dictionary", new IllegalStateException("bad magic"));
    }
  }
}
