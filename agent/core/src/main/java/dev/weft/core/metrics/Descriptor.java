package dev.weft.core.metrics;

import dev.weft.api.Attributes;
import dev.weft.api.Hierarchy;
import dev.weft.api.Metric;
import org.jspecify.annotations.Nullable;

/** What a metric is, apart from its series. */
public final class Descriptor<S extends Series> {
  final String name;
  final Metric.Kind kind;
  final String unit;
  final String description;
  final @Nullable Hierarchy hierarchy;
  final Class<S> type;

  private Descriptor(
      String name,
      Metric.Kind kind,
      String unit,
      String description,
      @Nullable Hierarchy hierarchy,
      Class<S> type) {
    this.name = name;
    this.kind = kind;
    this.unit = unit;
    this.description = description;
    this.hierarchy = hierarchy;
    this.type = type;
  }

  public static Descriptor<Timer> timer(String name, String description) {
    return new Descriptor<>(name, Metric.Kind.HISTOGRAM, "s", description, null, Timer.class);
  }

  public static Descriptor<Counter> counter(String name, String unit, String description) {
    return new Descriptor<>(name, Metric.Kind.COUNTER, unit, description, null, Counter.class);
  }

  public static Descriptor<Gauge> gauge(String name, String unit, String description) {
    return new Descriptor<>(name, Metric.Kind.GAUGE, unit, description, null, Gauge.class);
  }

  public Descriptor<S> under(String prefix, @Nullable Hierarchy nesting) {
    return new Descriptor<>(prefix + "." + name, kind, unit, description, nesting, type);
  }

  /** Weft's own are few, and say what was lost for as long as their rule lasts. */
  boolean neverEnds() {
    return name.startsWith("weft.rule.");
  }

  String identity() {
    return name + " " + kind;
  }

  S newSeries(Attributes attributes) {
    if (kind == Metric.Kind.HISTOGRAM) {
      return type.cast(new Timer(attributes));
    }
    return kind == Metric.Kind.COUNTER
        ? type.cast(new Counter(attributes))
        : type.cast(new Gauge(attributes));
  }
}
