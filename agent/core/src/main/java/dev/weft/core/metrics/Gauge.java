package dev.weft.core.metrics;

import dev.weft.api.Attributes;
import dev.weft.api.Point;

/**
 * A series that is worked out anew, from zero, for each {@link Registry#read}. It cannot drift, and
 * several rules can contribute to it. One that nobody sets reads zero, and is idle.
 */
public final class Gauge extends Series {
  private double value;
  private boolean set;
  private volatile boolean ended;

  Gauge(Attributes attributes) {
    super(attributes);
  }

  public void add(double more) {
    if (ended) {
      ((Gauge) successor()).add(more);
    } else {
      value += more;
      set = true;
    }
  }

  public void raiseTo(double least) {
    if (ended) {
      ((Gauge) successor()).raiseTo(least);
    } else {
      value = Math.max(value, least);
      set = true;
    }
  }

  @Override
  public boolean hasEnded() {
    return ended;
  }

  void reset() {
    value = 0;
    set = false;
  }

  @Override
  Point read() {
    return numberPoint(value);
  }

  @Override
  boolean wasUsed(boolean pointChanged) {
    return set;
  }

  /**
   * Ends the gauge only after a reading of zero, since a receiver takes a gauge's last value to
   * stand.
   */
  @Override
  boolean seal() {
    ended = !set;
    return ended;
  }
}
