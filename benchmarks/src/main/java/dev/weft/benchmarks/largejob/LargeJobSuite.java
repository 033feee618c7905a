package dev.weft.benchmarks.largejob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.benchmarks.harness.Machine;
import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Run;
import dev.weft.benchmarks.harness.Suite;
import dev.weft.benchmarks.harness.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Records a job at two sizes, and explains each in a heap of 512 MB. */
public final class LargeJobSuite implements Suite {
  private static final String NOTABLE = "notable";
  private static final String EVERY_TASK = "every-task";
  private static final double MOST_MEGABYTES = 2;

  private static final String RULES =
      """
      receivers: [{type: file, dir: '%s', max_size: 1GB}]
      rules:
        - lifecycle: "**.SimulatedJob#application"
          name: yarn.app
          id: &application "'%s'"
          state: arg0
          end: FINISHED
        - lifecycle: "**.SimulatedJob#task"
          name: task
          id: arg0
          root: *application
          parent: {yarn.app: *application}
          state: arg1
          end: SUCCEEDED
          details: {task.kind: "'map'", task.id: arg0, yarn.node: arg2}
          %s
      """;

  private record Result(int tasks, double megabytes, double seconds, boolean foundStraggler) {}

  @Override
  public String name() {
    return "largejob";
  }

  @Override
  public List<String> cases() {
    return List.of(NOTABLE, EVERY_TASK);
  }

  @Override
  public void run(Run run, Report report) throws IOException, InterruptedException {
    List<List<String>> rows = new ArrayList<>();
    for (String name : run.cases()) {
      Result small = measure(run, name, run.amount(10_000, 300));
      Result large = measure(run, name, 10 * small.tasks());
      for (Result each : List.of(small, large)) {
        rows.add(
            List.of(
                "`" + name + "`",
                "%,d".formatted(each.tasks()),
                "%.2f".formatted(each.megabytes()),
                "%.2f".formatted(each.seconds())));
      }
      report.ratioAtMost(
          "`" + name + "`: time to explain ten times the tasks",
          large.seconds() / small.seconds(),
          10);
      boolean found = small.foundStraggler() && large.foundStraggler();
      report.target(
          "`" + name + "`: the verdict names the straggler", found ? "yes" : "no", "yes", found);
      if (name.equals(NOTABLE)) {
        report.ratioAtMost("`notable`: MB of spans", large.megabytes(), MOST_MEGABYTES);
      }
    }
    report.table(List.of("case", "tasks", "MB of spans", "seconds to explain"), rows);
  }

  private static Result measure(Run run, String name, int tasks)
      throws IOException, InterruptedException {
    try (Trial trial = run.trial(name + "." + tasks)) {
      Path files = trial.file("telemetry");
      String notable = name.equals(NOTABLE) ? "notable: {first: 100}" : "";
      Path rules =
          Files.writeString(
              trial.file("rules.yaml"), RULES.formatted(files, SimulatedJob.APPLICATION, notable));
      List<String> flags =
          List.of("-Dtasks=" + tasks, "-javaagent:" + Trial.WEFT_JAR + "=" + rules);
      if (trial.start(flags, SimulatedJob.class).waitFor() != 0) {
        throw trial.failure("the job failed");
      }
      long start = System.nanoTime();
      String verdict = explain(trial, files).lines().findFirst().orElse("");
      double seconds = (System.nanoTime() - start) / 1e9;
      String straggler = "task" + SimulatedJob.stragglerOf(tasks) + " ";
      return new Result(tasks, megabytesOfSpans(files), seconds, verdict.contains(straggler));
    }
  }

  private static String explain(Trial trial, Path files) throws IOException, InterruptedException {
    Process explain =
        new ProcessBuilder(
                Machine.java().toString(),
                "-Xmx512m",
                "-jar",
                Trial.WEFT_JAR.toString(),
                "explain",
                SimulatedJob.APPLICATION,
                files.toString())
            .redirectError(trial.file("explain.log").toFile())
            .start();
    String text = new String(explain.getInputStream().readAllBytes(), UTF_8);
    if (explain.waitFor() != 0) {
      throw trial.failure("explain failed");
    }
    return text;
  }

  private static double megabytesOfSpans(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
              .filter(file -> file.toString().endsWith(".traces.jsonl"))
              .mapToLong(file -> file.toFile().length())
              .sum()
          / 1e6;
    }
  }
}
