package dev.weft.cli.live;

import dev.weft.api.Attributes;
import dev.weft.api.Distribution;
import dev.weft.api.Point;
import dev.weft.core.support.Names;
import java.util.LinkedHashMap;
import java.util.Map;

/** One series in {@code top}, with its failed calls added in. */
final class TopRow {
  private final String metric;
  private final Attributes attributes;
  private final String label;
  private final boolean rollup;
  private final double intervalSeconds;
  private final Calls all = new Calls();
  private final Calls recent = new Calls();

  TopRow(
      String metric, Attributes attributes, String label, boolean rollup, double intervalSeconds) {
    this.metric = metric;
    this.attributes = attributes;
    this.label = label;
    this.rollup = rollup;
    this.intervalSeconds = intervalSeconds;
  }

  void add(Point sinceStart, Point inInterval) {
    all.add(sinceStart);
    recent.add(inInterval);
  }

  String name() {
    return label.isEmpty() ? metric : metric + " " + label;
  }

  long calls() {
    return all.durations.count();
  }

  double rate() {
    return recent.durations.count() / intervalSeconds;
  }

  /** A series with no call in the interval shows all its calls, since dashes would say nothing. */
  boolean showsAll(boolean asked) {
    return asked || recent.durations.count() == 0;
  }

  Distribution durations(boolean allAsked) {
    return (showsAll(allAsked) ? all : recent).durations;
  }

  long errors(boolean allAsked) {
    return (showsAll(allAsked) ? all : recent).errors;
  }

  Map<String, Object> toJson(boolean allAsked) {
    Map<String, Object> tree = new LinkedHashMap<>();
    tree.put("metric", metric);
    tree.put("attributes", attributes.toMap());
    tree.put("rollup", rollup);
    tree.put("calls", calls());
    tree.put("rate", rate());
    tree.put("over", showsAll(allAsked) ? "all" : "interval");
    tree.put("p50_seconds", durations(allAsked).quantile(0.5));
    tree.put("p99_seconds", durations(allAsked).quantile(0.99));
    tree.put("max_seconds", durations(allAsked).max());
    tree.put("errors", errors(allAsked));
    return tree;
  }

  private static final class Calls {
    Distribution durations = Distribution.EMPTY;
    long errors;

    void add(Point point) {
      durations = durations.plus(point.distribution());
      if (point.attributes().get(Names.ERROR_TYPE) != null) {
        errors += point.distribution().count();
      }
    }
  }
}
