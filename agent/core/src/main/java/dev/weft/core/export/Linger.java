package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * When a part-filled batch may leave. A request costs a daemon more CPU than the few spans in it,
 * so the wait can grow while a trickle lasts. A full batch or a silence ends that.
 */
final class Linger {
  static final long SHORTEST_NANOS = SECONDS.toNanos(1);
  static final long HURRIED_NANOS = MILLISECONDS.toNanos(100);

  private static final long STEP_NANOS = MILLISECONDS.toNanos(250);

  private final long longestNanos;
  private long nanos = SHORTEST_NANOS;
  private long lastBatchAt;
  private volatile boolean hurried;

  Linger(long longestNanos, long now) {
    this.longestNanos = longestNanos;
    this.lastBatchAt = now;
  }

  /** Not above zero once it is over. */
  long remaining(long now) {
    return lastBatchAt + (hurried ? HURRIED_NANOS : nanos) - now;
  }

  void hurry() {
    hurried = true;
  }

  void batchLeft(long now, boolean full) {
    boolean trickling = !full && now - lastBatchAt < 2 * nanos;
    nanos = trickling ? Math.min(longestNanos, nanos + STEP_NANOS) : SHORTEST_NANOS;
    lastBatchAt = now;
  }
}
