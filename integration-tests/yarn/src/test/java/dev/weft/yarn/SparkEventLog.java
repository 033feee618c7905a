package dev.weft.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What Spark's own event log says of each task attempt, under the names that the pack uses. */
final class SparkEventLog {
  /** {@code attempt} is the application's, and {@code number} the task's TID. */
  record Task(
      String attempt,
      long number,
      long stage,
      boolean failed,
      Instant launched,
      Instant finished,
      Map<String, Object> details) {}

  private SparkEventLog() {}

  static List<Task> tasksIn(Path folder) throws IOException {
    List<Task> tasks = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(it -> it.getFileName().toString().startsWith("app")).toList()) {
        String attempt = "1";
        for (String line : Files.readAllLines(file)) {
          Json event = Json.parse(line);
          if (event.get("App Attempt ID").exists()) {
            attempt = event.get("App Attempt ID").text();
          } else if (event.get("Event").text().equals("SparkListenerTaskEnd")) {
            tasks.add(task(attempt, event));
          }
        }
      }
    }
    return tasks;
  }

  private static Task task(String attempt, Json end) {
    Json info = end.get("Task Info");
    Map<String, Object> details = new HashMap<>();
    details.put("task.executor", info.get("Executor ID").text());
    details.put("task.attempt", whole(info, "Attempt"));
    if (end.get("Task Metrics").exists()) {
      putMetrics(details, end.get("Task Metrics"));
    }
    return new Task(
        attempt,
        whole(info, "Task ID"),
        whole(end, "Stage ID"),
        info.get("Failed").text().equals("true"),
        Instant.ofEpochMilli(whole(info, "Launch Time")),
        Instant.ofEpochMilli(whole(info, "Finish Time")),
        details);
  }

  private static void putMetrics(Map<String, Object> details, Json metrics) {
    Json input = metrics.get("Input Metrics");
    Json shuffle = metrics.get("Shuffle Read Metrics");
    details.put("task.input_bytes", whole(input, "Bytes Read"));
    details.put("task.input_records", whole(input, "Records Read"));
    details.put(
        "task.shuffle_bytes",
        whole(shuffle, "Remote Bytes Read") + whole(shuffle, "Local Bytes Read"));
    details.put("task.shuffle_records", whole(shuffle, "Total Records Read"));
    details.put(
        "task.shuffle_write_bytes",
        whole(metrics.get("Shuffle Write Metrics"), "Shuffle Bytes Written"));
    details.put("task.output_bytes", whole(metrics.get("Output Metrics"), "Bytes Written"));
    details.put("task.spill_bytes", whole(metrics, "Disk Bytes Spilled"));
    details.put("task.launch_ms", whole(metrics, "Executor Deserialize Time"));
    details.put("task.run_ms", whole(metrics, "Executor Run Time"));
    details.put("task.fetch_wait_ms", whole(shuffle, "Fetch Wait Time"));
    details.put("task.gc_ms", whole(metrics, "JVM GC Time"));
    details.put("task.cpu_ns", whole(metrics, "Executor CPU Time"));
  }

  private static long whole(Json object, String key) {
    return Long.parseLong(object.get(key).text());
  }
}
