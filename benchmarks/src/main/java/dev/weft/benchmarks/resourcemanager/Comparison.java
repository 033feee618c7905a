package dev.weft.benchmarks.resourcemanager;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Run;
import dev.weft.benchmarks.harness.Sample;
import dev.weft.benchmarks.resourcemanager.load.Load;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Two ResourceManagers, alive together under equal loads. The second has Weft, or is a control. */
record Comparison(String name, Rules rules, boolean keepsWarmUpPace, Map<String, String> settings) {
  private static final int LONGEST_WARM_UP_SECONDS = 720;
  private static final int WARM_UP_STEP_SECONDS = 30;
  private static final double SETTLED_COMPILER_SHARE = 0.02;

  Comparison(String name, Rules rules) {
    this(name, rules, false, Map.of());
  }

  void run(Run run, Report report) throws IOException, InterruptedException {
    try (Subject bare = new Subject(run.trial(name + ".bare"), Rules.NONE, settings);
        Subject other = new Subject(run.trial(name + ".other"), rules, settings)) {
      bare.startLoad();
      other.startLoad();
      bare.awaitFirstApplication();
      other.awaitFirstApplication();
      int warmUpSeconds = warmUp(bare, other, run.amount(LONGEST_WARM_UP_SECONDS, 0));
      if (!keepsWarmUpPace) {
        bare.endWarmUp();
        other.endWarmUp();
      }
      // Most of the warm-up's applications finish.
      SECONDS.sleep(run.amount(20, 0));
      // A window is as long as Weft's export interval, so that each holds one export.
      int seconds = run.amount(10, 1);
      List<Window> windows = measure(bare, other, run.amount(12, 3), seconds);
      bare.stop();
      other.stop();
      print(warmUpSeconds, windows, seconds, report);
      checkPace(windows, seconds, report);
      if (rules == Rules.WHOLE_PACK) {
        other.reportOnWeft(report);
      }
    }
  }

  /**
   * Returns the seconds that it took. While the compiler has a queue, hot code still runs in its
   * slower tiers, so leaving the compiler's own CPU out would not be enough.
   */
  private static int warmUp(Subject bare, Subject other, int longestSeconds)
      throws IOException, InterruptedException {
    int seconds = 0;
    double share = 1;
    Window last = Window.sinceStart(bare, other);
    while (share > SETTLED_COMPILER_SHARE && seconds < longestSeconds) {
      SECONDS.sleep(WARM_UP_STEP_SECONDS);
      seconds += WARM_UP_STEP_SECONDS;
      Window now = Window.sinceStart(bare, other);
      share = now.since(last).largerCompilerShare();
      System.err.printf("  warming up; compiling takes %.1f%% of the CPU%n", 100 * share);
      last = now;
    }
    return seconds;
  }

  private static List<Window> measure(Subject bare, Subject other, int count, int seconds)
      throws IOException, InterruptedException {
    List<Window> windows = new ArrayList<>();
    Window last = Window.sinceStart(bare, other);
    while (windows.size() < count) {
      SECONDS.sleep(seconds);
      Window now = Window.sinceStart(bare, other);
      Window window = now.since(last);
      System.err.printf("  CPU per heartbeat, second / first: %.3f%n", window.ratio());
      windows.add(window);
      last = now;
    }
    return windows;
  }

  private void print(int warmUpSeconds, List<Window> windows, int seconds, Report report) {
    report.paragraph(
        "`%s`: %d windows of %d s, after %d s of warm-up. Medians, with their range in brackets; the rest are means."
            .formatted(name, windows.size(), seconds, warmUpSeconds));
    report.table(
        List.of(
            "ResourceManager",
            "CPU per heartbeat, µs",
            "of which compiling",
            "of which in Weft's threads",
            "heartbeats a second",
            "applications a second"),
        List.of(
            row("without Weft", windows, Window::bare, seconds),
            row(
                rules == Rules.NONE ? "also without" : "with Weft",
                windows,
                Window::other,
                seconds)));
    Sample ratios = Sample.of(windows, Window::ratio);
    Sample warm = Sample.of(windows, Window::ratioWithoutCompiling);
    report.paragraph(
        "Ratio within each window: %s. Without the compiler's threads: %s, mean %.3f ± %.3f."
            .formatted(ratios.withRange(3), warm.withRange(3), warm.mean(), warm.marginOfMean()));
    boolean control = rules == Rules.NONE;
    report.target(
        "`" + name + "`: CPU per heartbeat / without Weft",
        "%.3f ± %.3f (mean, 95%% confidence)".formatted(ratios.mean(), ratios.marginOfMean()),
        control ? "0.970 to 1.030" : "at most 1.030",
        ratios.mean() <= 1.03 && (!control || ratios.mean() >= 0.97));
  }

  /** Some CPU is spent whatever the load, so unequal loads would tilt the ratio. */
  private void checkPace(List<Window> windows, int seconds, Report report) {
    int speed = keepsWarmUpPace ? Load.WARM_UP_SPEED : 1;
    double due = (double) (Load.HEARTBEATS_PER_SECOND * speed * seconds);
    double bare = Sample.of(windows, window -> (double) window.bare().heartbeats() / due).mean();
    double other = Sample.of(windows, window -> (double) window.other().heartbeats() / due).mean();
    report.target(
        "`" + name + "`: heartbeats sent / due",
        "%.3f and %.3f".formatted(bare, other),
        "both 0.990 to 1.010, or the ratio is void",
        Math.abs(bare - 1) <= 0.01 && Math.abs(other - 1) <= 0.01);
  }

  private static List<String> row(
      String label, List<Window> windows, Function<Window, Usage> side, int seconds) {
    List<Usage> usages = windows.stream().map(side).toList();
    return List.of(
        label,
        Sample.of(usages, Usage::microsPerHeartbeat).withRange(1),
        mean(usages, usage -> usage.perHeartbeat(usage.compilerMicros())),
        mean(usages, usage -> usage.perHeartbeat(usage.weftMicros())),
        mean(usages, usage -> (double) usage.heartbeats() / seconds),
        mean(usages, usage -> (double) usage.applications() / seconds));
  }

  private static String mean(List<Usage> usages, ToDoubleFunction<Usage> figure) {
    return "%,.1f".formatted(Sample.of(usages, figure).mean());
  }
}
