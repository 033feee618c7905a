package dev.weft.core.runtime;

import dev.weft.core.support.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/** Time that passes only when it is told to. All instances agree, as a JVM's clocks do. */
public final class FakeClock extends Clock {
  private static final long START_EPOCH_NANOS =
      Instant.parse("2026-01-01T00:00:00Z").toEpochMilli() * 1_000_000;

  private static final AtomicLong NOW = new AtomicLong(1_000_000_001);

  /** What a {@link FakeHost}'s classes call in place of {@link System#nanoTime}. */
  public static long now() {
    return NOW.get();
  }

  /** What they call in place of {@link Thread#sleep(long)}. */
  public static void sleep(long millis) {
    NOW.addAndGet(millis * 1_000_000);
  }

  @Override
  public long nanoTime() {
    return now();
  }

  @Override
  public long epochMillis() {
    return epochNanos() / 1_000_000;
  }

  @Override
  public long epochNanos(long nanoTime) {
    return START_EPOCH_NANOS + nanoTime;
  }
}
