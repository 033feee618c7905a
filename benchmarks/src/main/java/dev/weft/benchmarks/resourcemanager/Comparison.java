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
  private static final int LONGEST_WARM_UP_SECONDS = 360;

  private static final int WARM_UP_STEP_SECONDS = 30;
  private static final double SETTLED_COMPILER_SHARE = 0.02;

  void run(Run run, Report report) throws IOException, InterruptedException {
    List<Subject> subjects = new ArrayList<>();
    try {
      subjects.add(new Subject(run.trial(name + ".bare"), Rules.NONE, settings));
      for (Rules rules : others) {
        String trial = name + "." + rules.name().toLowerCase(Locale.ROOT);
        subjects.add(new Subject(run.trial(trial), rules, settings));
      }
      int warmUpSeconds = warmUp(subjects, run);
      // A window is as long as Weft's export interval, so that each holds one export.
      int seconds = run.amount(10, 1);
      List<List<Usage>> windows = measure(subjects, run.amount(12, 3), seconds);
      for (Subject subject : subjects) {
        subject.stop();
      }
      print(warmUpSeconds, windows, seconds, report);
      if (others.contains(Rules.WHOLE_PACK)) {
        subjects.get(1 + others.indexOf(Rules.WHOLE_PACK)).reportOnWeft(report);
      }
    } finally {
      subjects.forEach(Subject::close);
    }
  }

  /**
   * Returns the seconds that it took. While a compiler has a queue, hot code still runs in its
   * slower tiers, so leaving the compiler's own CPU out would not be enough.
   */
  private static int warmUp(List<Subject> subjects, Run run)
      throws IOException, InterruptedException {
    subjects.forEach(Subject::startLoad);
    for (Subject subject : subjects) {
      subject.awaitFirstApplication();
    }
    for (Subject subject : subjects) {
      subject.favourCompilers();
    }
    int seconds = 0;
    double share = 1;
    while (share > SETTLED_COMPILER_SHARE
        && seconds < run.amount(LONGEST_WARM_UP_SECONDS * subjects.size(), 0)) {
      share =
          measure(subjects, 1, WARM_UP_STEP_SECONDS).get(0).stream()
              .mapToDouble(usage -> usage.compilerMicros() / usage.micros())
              .max()
              .orElseThrow();
      seconds += WARM_UP_STEP_SECONDS;
      System.err.printf("  warming up; compiling takes %.1f%% of the CPU%n", 100 * share);
    }
    for (Subject subject : subjects) {
      subject.endWarmUp();
    }
    // Most of the warm-up's applications finish.
    SECONDS.sleep(run.amount(20, 0));
    return seconds;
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

  private void print(int warmUpSeconds, List<List<Usage>> windows, int seconds, Report report) {
    report.paragraph(
        "`%s`: %d windows of %d s, after %d s of warm-up. Medians, with their range in brackets; the rest are means."
            .formatted(name, windows.size(), seconds, warmUpSeconds));
    List<List<String>> rows = new ArrayList<>();
    for (int i = 0; i <= others.size(); i++) {
      Rules rules = i == 0 ? Rules.NONE : others.get(i - 1);
      int subject = i;
      List<Usage> usages = windows.stream().map(window -> window.get(subject)).toList();
      rows.add(row(rules.label, usages, seconds));
      if (i > 0) {
        judge(rules, subject, windows, report);
      }
    }
    report.table(
        List.of(
            "ResourceManager",
            "CPU per heartbeat, µs",
            "of which in Weft's threads",
            "of which compiling",
            "applications a second"),
        rows);
    checkPace(windows, seconds, report);
  }

  private static Sample ratios(
      int subject, List<List<Usage>> windows, ToDoubleFunction<Usage> figure) {
    return Sample.of(
        windows, all -> figure.applyAsDouble(all.get(subject)) / figure.applyAsDouble(all.get(0)));
  }

  private void judge(Rules rules, int subject, List<List<Usage>> windows, Report report) {
    Sample ratios = ratios(subject, windows, Usage::microsPerHeartbeat);
    Sample warm = ratios(subject, windows, Usage::microsWithoutCompiling);
    report.target(
        "`%s`: CPU per heartbeat, %s / no agent".formatted(name, rules.label),
        "%.3f ± %.3f (mean, 95%% confidence); without compiling %.3f ± %.3f"
            .formatted(ratios.mean(), ratios.marginOfMean(), warm.mean(), warm.marginOfMean()),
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
