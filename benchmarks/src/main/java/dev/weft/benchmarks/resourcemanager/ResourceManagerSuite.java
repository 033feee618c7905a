package dev.weft.benchmarks.resourcemanager;

import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Run;
import dev.weft.benchmarks.harness.Sample;
import dev.weft.benchmarks.harness.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Times a ResourceManager's start, and compares its CPU under load, with and without Weft. */
public final class ResourceManagerSuite implements Suite {
  private static final String START = "start";
  private static final Map<String, String> SYNCHRONOUS =
      Map.of("yarn.scheduler.capacity.schedule-asynchronously.enable", "false");

  private static final List<Comparison> USUAL =
      List.of(
          new Comparison("cpu", List.of(Rules.WHOLE_PACK, Rules.WHOLE_PACK_TO_FILES), Map.of()),
          new Comparison("cpu-synchronous", List.of(Rules.WHOLE_PACK, Rules.STORES), SYNCHRONOUS));
  private static final List<Comparison> COMPARISONS =
      Stream.concat(
              USUAL.stream(),
              Stream.of(
                  new Comparison("cpu-otlp", List.of(Rules.WHOLE_PACK), Map.of()),
                  new Comparison(
                      "file-synchronous", List.of(Rules.WHOLE_PACK_TO_FILES), SYNCHRONOUS),
                  new Comparison("lifecycles", List.of(Rules.LIFECYCLES), Map.of()),
                  new Comparison("control", List.of(Rules.NONE), SYNCHRONOUS)))
          .toList();

  private record Starts(double bare, double weft) {
    double ratio() {
      return weft / bare;
    }
  }

  @Override
  public String name() {
    return "resourcemanager";
  }

  @Override
  public List<String> cases() {
    return Stream.concat(Stream.of(START), COMPARISONS.stream().map(Comparison::name)).toList();
  }

  @Override
  public List<String> usualCases() {
    return Stream.concat(Stream.of(START), USUAL.stream().map(Comparison::name)).toList();
  }

  @Override
  public void run(Run run, Report report) throws IOException, InterruptedException {
    if (run.cases().contains(START)) {
      timeStarts(run, report);
    }
    for (Comparison comparison : COMPARISONS) {
      if (run.cases().contains(comparison.name())) {
        comparison.run(run, report);
      }
    }
  }

  private static void timeStarts(Run run, Report report) throws IOException {
    if (!run.quick()) {
      // Fills the page cache.
      millisToStart(run, Rules.WHOLE_PACK, 0);
    }
    List<Starts> rounds = new ArrayList<>();
    for (int round = 1; round <= run.amount(7, 1); round++) {
      rounds.add(
          new Starts(
              millisToStart(run, Rules.NONE, round), millisToStart(run, Rules.WHOLE_PACK, round)));
    }
    Sample ratios = Sample.of(rounds, Starts::ratio);
    report.paragraph(
        "`start`: medians of %d pairs, with their range in brackets.".formatted(rounds.size()));
    report.table(
        List.of("ms to start without Weft", "ms to start with Weft", "ratio within a pair"),
        List.of(
            List.of(
                Sample.of(rounds, Starts::bare).withRange(0),
                Sample.of(rounds, Starts::weft).withRange(0),
                ratios.withRange(3))));
    report.ratioAtMost("time to start / without Weft", ratios.median(), 1.1);
  }

  private static double millisToStart(Run run, Rules rules, int round) throws IOException {
    String name = START + (rules == Rules.NONE ? ".bare." : ".weft.") + round;
    try (Subject subject = new Subject(run.trial(name), rules, Map.of())) {
      return subject.millisToStart();
    }
  }
}
