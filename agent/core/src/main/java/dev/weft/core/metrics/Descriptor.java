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

  /** How many recorded units make one exported unit. */
  private final int scale;

  private Descriptor(
      String name,
      Metric.Kind kind,
      String unit,
      String description,
      @Nullable Hierarchy hierarchy,
      Class<S> type,
      int scale) {
    this.name = name;
    this.kind = kind;
    this.unit = unit;
    this.description = description;
    this.hierarchy = hierarchy;
    this.type = type;
    this.scale = scale;
  }

  public static Descriptor<Timer> timer(String name, String description) {
    return new Descriptor<>(
        name, Metric.Kind.HISTOGRAM, "s", description, null, Timer.class, Timer.NANOS_PER_SECOND);
  }

  /** A histogram of whole numbers that are no durations, for {@link Timer#recordAmount}. */
  public static Descriptor<Timer> amounts(String name, String unit, String description) {
    return new Descriptor<>(name, Metric.Kind.HISTOGRAM, unit, description, null, Timer.class, 1);
  }

  public static Descriptor<Counter> counter(String name, String unit, String description) {
    return new Descriptor<>(name, Metric.Kind.COUNTER, unit, description, null, Counter.class, 1);
  }

  /** Takes milliseconds, and is read as seconds. */
  public static Descriptor<Counter> timeCounter(String name, String description) {
    return new Descriptor<>(name, Metric.Kind.COUNTER, "s", description, null, Counter.class, 1000);
  }

  /** Takes nanoseconds, and is read as seconds. */
  public static Descriptor<Counter> nanosCounter(String name, String description) {
    return new Descriptor<>(
        name, Metric.Kind.COUNTER, "s", description, null, Counter.class, Timer.NANOS_PER_SECOND);
  }

  public static Descriptor<Gauge> gauge(String name, String unit, String description) {
    return new Descriptor<>(name, Metric.Kind.GAUGE, unit, description, null, Gauge.class, 1);
  }

  public Descriptor<S> under(String prefix, @Nullable Hierarchy nesting) {
    return new Descriptor<>(prefix + "." + name, kind, unit, description, nesting, type, scale);
  }

  /**
   * The series of Weft's own metrics are few, and say what was lost for as long as their rule
   * lasts.
   */
  boolean neverEnds() {
    return name.startsWith("weft.rule.");
  }

  String identity() {
    return name + " " + kind + " " + unit + " " + scale;
  }

  S newSeries(Attributes attributes) {
    if (kind == Metric.Kind.HISTOGRAM) {
      return type.cast(new Timer(attributes, scale));
    }
    return kind == Metric.Kind.COUNTER
        ? type.cast(new Counter(attributes, scale))
        : type.cast(new Gauge(attributes));
  }
}
