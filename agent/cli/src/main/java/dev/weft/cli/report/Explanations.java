package dev.weft.cli.report;

import static java.util.stream.Collectors.toList;

import dev.weft.cli.explain.ApplicationIndex;
import dev.weft.cli.explain.Explanation;
import dev.weft.cli.recording.Recording;
import dev.weft.cli.report.Budget.Part;
import dev.weft.cli.trace.TraceIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The applications and other lifecycles that are worth a look, each explained. */
final class Explanations {
  private static final int MOST_APPLICATIONS = 200;
  private static final int MOST_OTHERS = 100;
  private static final int FEWEST_LIFECYCLES = 10;
  private static final int MOST_LIFECYCLES = 60;
  private static final int MOST_SPANS = 300;

  /** The slowest to start first. */
  final List<Explanation> applications = new ArrayList<>();

  /** The longest first. */
  final List<Explanation> others = new ArrayList<>();

  private final int applicationCount;
  private final int otherCount;

  Explanations(TraceIndex roots, ApplicationIndex index, Recording recording) throws IOException {
    applicationCount = index.size();
    otherCount = roots.size() - index.size();
    Set<String> chosen = new LinkedHashSet<>();
    fill(chosen, MOST_APPLICATIONS * 4 / 10, index.slowestFirst());
    fill(chosen, MOST_APPLICATIONS * 6 / 10, index.waited());
    fill(chosen, MOST_APPLICATIONS * 7 / 10, index.notStarted());
    fill(chosen, MOST_APPLICATIONS * 8 / 10, only(true, roots.failed(), index));
    fill(chosen, MOST_APPLICATIONS, only(true, roots.newestFirst(), index));
    int taken = chosen.size();
    fill(chosen, taken + MOST_OTHERS / 2, only(false, roots.longestFirst(), index));
    fill(chosen, taken + MOST_OTHERS * 3 / 4, only(false, roots.failed(), index));
    fill(chosen, taken + MOST_OTHERS, only(false, roots.newestFirst(), index));
    for (Explanation each :
        Explanation.longestFirst(
            chosen.isEmpty() ? Collections.emptyList() : roots.load(recording, chosen))) {
      (each.isApplication() ? applications : others).add(each);
    }
  }

  private static List<String> only(boolean applications, List<String> ids, ApplicationIndex index) {
    return ids.stream().filter(id -> index.has(id) == applications).collect(toList());
  }

  private static void fill(Set<String> chosen, int size, List<String> candidates) {
    for (int i = 0; i < candidates.size() && chosen.size() < size; i++) {
      chosen.add(candidates.get(i));
    }
  }

  List<Map<String, Object>> applicationsToJson(Budget budget) {
    return toJson(
        applications, applicationCount, Part.APPLICATIONS, Part.APPLICATION_TREES, budget);
  }

  List<Map<String, Object>> othersToJson(Budget budget) {
    return toJson(others, otherCount, Part.LIFECYCLES, Part.LIFECYCLE_TREES, budget);
  }

  /** All get the heart of their waterfall before any gets the rest of it. */
  private static List<Map<String, Object>> toJson(
      List<Explanation> explained, int total, Part brief, Part full, Budget budget) {
    List<Map<String, Object>> shown =
        budget.fit(brief, explained, total, each -> each.toJson(FEWEST_LIFECYCLES, 0));
    List<Map<String, Object>> fuller =
        budget.fit(
            full,
            explained.subList(0, shown.size()),
            each -> each.toJson(MOST_LIFECYCLES, MOST_SPANS));
    for (int i = 0; i < fuller.size(); i++) {
      shown.set(i, fuller.get(i));
    }
    return shown;
  }
}
