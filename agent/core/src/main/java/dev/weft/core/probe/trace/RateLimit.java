package dev.weft.core.probe.trace;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicLong;

/** Admits so many a second, and saves up what quiet times leave for a burst. It never blocks. */
final class RateLimit {
  private static final long SAVED_NANOS = SECONDS.toNanos(10);

  private final long nanosEach;

  /** The time up to which the allowance is spent. */
  private final AtomicLong spentUntil;

  RateLimit(int perSecond, long now) {
    nanosEach = SECONDS.toNanos(1) / perSecond;
    spentUntil = new AtomicLong(now - SAVED_NANOS);
  }

  boolean admits(long now) {
    while (true) {
      long spent = spentUntil.get();
      long left = Math.min(SAVED_NANOS, now - spent) - nanosEach;
      if (left < 0) {
        return false;
      } else if (spentUntil.compareAndSet(spent, now - left)) {
        return true;
      }
    }
  }
}
