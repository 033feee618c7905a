package dev.weft.benchmarks.resourcemanager;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Run;
import dev.weft.benchmarks.harness.Sample;
import dev.weft.benchmarks.resourcemanager.load.Load;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A ResourceManager without Weft and some with it, alive together under equal loads, so that all
 * meet the same noise.
 */
record Comparison(String name, List<Rules> others, Map<String, String> settings) {
  /** For each ResourceManager, since their compilers share the cores. */
  private static final int WARM_UP_SECONDS = 75;

  void run(Run run, Report report) throws IOException, InterruptedException {
    List<Subject> subjects = new ArrayList<>();
    try {
      subjects.add(new Subject(run.trial(name + ".bare"), Rules.NONE, settings));
      for (Rules rules : others) {
        String trial = name + "." + rules.name().toLowerCase(Locale.ROOT);
        subjects.add(new Subject(run.trial(trial), rules, settings));
      }
      warmUp(subjects, run);
      // A window is as long as Weft's export interval, so that each holds one export.
      int seconds = run.amount(10, 1);
      List<List<Usage>> windows = measure(subjects, run.amount(8, 3), seconds);
      for (Subject subject : subjects) {
        subject.stop();
      }
      print(windows, seconds, report);
      if (others.contains(Rules.WHOLE_PACK)) {
        subjects.get(1 + others.indexOf(Rules.WHOLE_PACK)).reportOnWeft(report);
      }
    } finally {
      subjects.forEach(Subject::close);
    }
  }

  private static void warmUp(List<Subject> subjects, Run run)
      throws IOException, InterruptedException {
    subjects.forEach(Subject::startLoad);
    for (Subject subject : subjects) {
      subject.awaitFirstApplication();
    }
    SECONDS.sleep(run.amount(WARM_UP_SECONDS * subjects.size(), 0));
    for (Subject subject : subjects) {
      subject.endWarmUp();
    }
    // Most of the warm-up's applications finish, and the compilers empty their queues.
    SECONDS.sleep(run.amount(30, 0));
  }

  /** For each window, what each subject used in it. */
  private static List<List<Usage>> measure(List<Subject> subjects, int count, int seconds)
      throws IOException, InterruptedException {
    List<List<Usage>> windows = new ArrayList<>();
    List<Usage> last = usages(subjects);
    while (windows.size() < count) {
      SECONDS.sleep(seconds);
      List<Usage> before = last;
      List<Usage> now = usages(subjects);
      List<Usage> window =
          IntStream.range(0, now.size()).mapToObj(i -> now.get(i).since(before.get(i))).toList();
      System.err.println(
          "  µs per heartbeat: "
              + window.stream().map(usage -> Math.round(usage.microsPerHeartbeat())).toList());
      windows.add(window);
      last = now;
    }
    return windows;
  }

  private static List<Usage> usages(List<Subject> subjects) throws IOException {
    List<Usage> usages = new ArrayList<>();
    for (Subject subject : subjects) {
      usages.add(subject.usage());
    }
    return usages;
  }

  private void print(List<List<Usage>> windows, int seconds, Report report) {
    report.paragraph(
        "`%s`: %d windows of %d s. Medians, with their range in brackets; the rest are means."
            .formatted(name, windows.size(), seconds));
    List<List<String>> rows = new ArrayList<>();
    for (int i = 0; i <= others.size(); i++) {
      Rules rules = i == 0 ? Rules.NONE : others.get(i - 1);
      int subject = i;
      List<Usage> usages = windows.stream().map(window -> window.get(subject)).toList();
      rows.add(row(rules.label, usages, seconds));
      if (i > 0) {
        judge(rules, Sample.of(windows, w -> ratio(w.get(subject), w.get(0))), report);
      }
    }
    report.table(
        List.of(
            "ResourceManager",
            "CPU per heartbeat, µs",
            "of which in Weft's threads",
            "compiling, which is left out",
            "applications a second"),
        rows);
    checkPace(windows, seconds, report);
  }

  private static double ratio(Usage usage, Usage bare) {
    return usage.microsPerHeartbeat() / bare.microsPerHeartbeat();
  }

  private void judge(Rules rules, Sample ratios, Report report) {
    report.target(
        "`%s`: CPU per heartbeat, %s / no agent".formatted(name, rules.label),
        "%.3f ± %.3f (mean, 95%% confidence)".formatted(ratios.mean(), ratios.marginOfMean()),
        rules == Rules.NONE ? "0.990 to 1.010" : "at most %.3f".formatted(rules.goal),
        ratios.mean() <= rules.goal && (rules != Rules.NONE || ratios.mean() >= 0.99));
  }

  /** Some CPU is spent whatever the load, so unequal loads would tilt the ratio. */
  private void checkPace(List<List<Usage>> windows, int seconds, Report report) {
    double due = (double) (Load.HEARTBEATS_PER_SECOND * seconds);
    List<Double> paces =
        IntStream.rangeClosed(0, others.size())
            .mapToObj(i -> Sample.of(windows, w -> (double) w.get(i).heartbeats() / due).mean())
            .toList();
    report.target(
        "`" + name + "`: heartbeats sent / due",
        String.join(", ", paces.stream().map("%.3f"::formatted).toList()),
        "each 0.990 to 1.010, or the ratios are void",
        paces.stream().allMatch(pace -> Math.abs(pace - 1) <= 0.01));
  }

  private static List<String> row(String label, List<Usage> usages, int seconds) {
    return List.of(
        label,
        Sample.of(usages, Usage::microsPerHeartbeat).withRange(1),
        mean(usages, usage -> usage.perHeartbeat(usage.weftMicros())),
        mean(usages, usage -> usage.perHeartbeat(usage.compilerMicros())),
        mean(usages, usage -> (double) usage.applications() / seconds));
  }

  private static String mean(List<Usage> usages, ToDoubleFunction<Usage> figure) {
    return "%,.1f".formatted(Sample.of(usages, figure).mean());
  }
}
