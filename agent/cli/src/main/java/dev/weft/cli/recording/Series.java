package dev.weft.cli.recording;

import dev.weft.api.Attributes;
import dev.weft.api.Distribution;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One metric with one set of attributes, merged over all the JVMs of one service. */
public final class Series {
  /** What its points hold. */
  public enum Kind {
    GAUGE,
    COUNTER,
    HISTOGRAM
  }

  private final String service;
  private final String metric;
  private final Attributes attributes;
  private final Kind kind;
  private final String unit;
  private Distribution distribution = Distribution.EMPTY;
  private double total;
  private double highest;
  private int jvms;
  private @Nullable Jvm lastJvm;

  /** What was added in each slot of time, by the slot's start. */
  private final NavigableMap<Long, Distribution> history = new TreeMap<>();

  Series(PointEntry first) {
    service = first.jvm.service();
    metric = first.name;
    attributes = first.attributes;
    kind = first.kind;
    unit = first.unit;
  }

  void saw(PointEntry point) {
    if (!point.jvm.equals(lastJvm)) {
      lastJvm = point.jvm;
      jvms++;
    }
  }

  void addFinal(PointEntry point) {
    distribution =
        distribution.count() == 0 ? point.distribution : distribution.plus(point.distribution);
    total += point.value;
    highest = Math.max(highest, point.value);
  }

  void addToHistory(long time, long slotWidth, Distribution added) {
    history.merge(time - time % slotWidth, added, Distribution::plus);
  }

  void widenSlots(long slotWidth) {
    Map<Long, Distribution> narrow = new HashMap<>(history);
    history.clear();
    narrow.forEach((time, added) -> addToHistory(time, slotWidth, added));
  }

  public String service() {
    return service;
  }

  public String metric() {
    return metric;
  }

  public Attributes attributes() {
    return attributes;
  }

  public @Nullable String text(String attribute) {
    return Objects.toString(attributes.get(attribute), null);
  }

  public boolean is(String flag) {
    return "true".equals(text(flag));
  }

  /** Whether this holds all that was past its rule's {@code limit}. */
  public boolean isOverflow() {
    return is("otel.metric.overflow");
  }

  public Kind kind() {
    return kind;
  }

  public int jvms() {
    return jvms;
  }

  /** Empty unless it is a histogram. */
  public Distribution distribution() {
    return distribution;
  }

  /** The sum of each JVM's last value. */
  public double total() {
    return total;
  }

  /** The highest of the JVMs' last values. */
  public double highest() {
    return highest;
  }

  /** The samples of each slot of {@link Metrics#slotWidth}, by the slot's start. */
  public NavigableMap<Long, Distribution> history() {
    return history;
  }

  /** False for a histogram of bytes or of counted things. */
  public boolean holdsDurations() {
    return kind == Kind.HISTOGRAM && (unit.equals("s") || unit.isEmpty());
  }
}
