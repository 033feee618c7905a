package dev.weft.cli.report;

import dev.weft.cli.explain.Explanation;
import dev.weft.cli.flow.Dispatcher;
import dev.weft.cli.recording.Fields;
import dev.weft.cli.recording.LogEntry;
import dev.weft.cli.recording.Metrics;
import dev.weft.cli.recording.Series;
import dev.weft.core.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Picks what the page opens on, from all the data and not only from what fits. */
final class Findings {
  private static final int MOST_LOSSES = 12;

  private final List<Map<String, Object>> found = new ArrayList<>();

  private Findings() {}

  static List<Map<String, Object>> in(
      Explanations explained,
      Metrics metrics,
      List<Dispatcher> mostCloggedFirst,
      Incidents incidents) {
    Findings findings = new Findings();
    findings.addFirst("start", explained.applications);
    findings.addFirst("lifecycle", explained.others);
    findings.addWaiting(explained.applications);
    List<Series> calls = Latency.slowestFirst(metrics);
    calls.removeIf(series -> series.text(Names.FUNCTION) == null);
    findings.addSlowest("store", calls, Findings::isStore);
    mostCloggedFirst.stream().limit(1).forEach(findings::addDispatcher);
    findings.addSlowest("call", calls, series -> !isStore(series));
    findings.addStuck(incidents);
    findings.addLosses(metrics);
    return findings.found;
  }

  private static boolean isStore(Series series) {
    return series.metric().contains(".store.");
  }

  private void addFirst(String kind, List<Explanation> longestFirst) {
    longestFirst.stream()
        .limit(1)
        .filter(each -> each.seconds() > 0)
        .forEach(
            each ->
                add(kind)
                    .put("id", each.id())
                    .put("seconds", each.seconds())
                    .put("cause", each.cause()));
  }

  private void addWaiting(List<Explanation> applications) {
    List<Explanation> waiting = new ArrayList<>(applications);
    waiting.removeIf(each -> each.secondsWaiting() == 0);
    if (!waiting.isEmpty()) {
      Explanation longest =
          Collections.max(waiting, Comparator.comparingDouble(Explanation::secondsWaiting));
      add("waiting")
          .put("id", longest.id())
          .put("verdict", longest.verdict())
          .put("more", waiting.size() - 1);
    }
  }

  private void addSlowest(String kind, List<Series> slowestFirst, Predicate<Series> among) {
    slowestFirst.stream()
        .filter(among)
        .findFirst()
        .ifPresent(
            series ->
                add(kind)
                    .put("service", series.service())
                    .put("metric", series.metric())
                    .put("attributes", series.attributes().toMap())
                    .put("all", series.distribution()));
  }

  private void addDispatcher(Dispatcher dispatcher) {
    add("dispatcher")
        .put("dispatcher", dispatcher.toJson())
        .put("eventClass", dispatcher.heaviestEventClass())
        .put("share", dispatcher.heaviestShare());
  }

  private void addStuck(Incidents incidents) {
    if (incidents.stuckCount() > 0) {
      LogEntry newest = incidents.newestStuck();
      add("stuck")
          .put("count", incidents.stuckCount())
          .put("text", newest.body().toString())
          .put("jvm", newest.jvm().toString());
    }
  }

  private void addLosses(Metrics metrics) {
    List<Loss> losses = Loss.in(metrics);
    if (!losses.isEmpty()) {
      losses.sort(Comparator.comparingLong((Loss loss) -> loss.count).reversed());
      List<String> sentences = new ArrayList<>();
      losses.stream().limit(MOST_LOSSES).forEach(loss -> sentences.add(loss.sentence));
      add("dropped").put("losses", sentences).put("more", losses.size() - sentences.size());
    }
  }

  private Fields add(String kind) {
    Fields finding = new Fields().put("kind", kind);
    found.add(finding.toMap());
    return finding;
  }
}
