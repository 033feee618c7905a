package dev.weft.core.metrics;

import dev.weft.api.Distribution;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A {@link SampleBuffer} behind a lock that writers only ever try. They are one object, so that a
 * call writes to the lock and the totals in one cache line.
 */
final class Stripe extends SampleBuffer {
  private static final long EMPTY = 0;
  private static final long USED = 1;
  private static final long LOCKED = -1;
  private static final AtomicLongFieldUpdater<Stripe> STATE =
      AtomicLongFieldUpdater.newUpdater(Stripe.class, "state");

  private volatile long state;

  @SuppressWarnings({"unused", "MultiVariableDeclaration"}) // padding, as in SampleBuffer
  private long after1, after2, after3, after4, after5, after6, after7;

  /** Samples that were drained but are not yet in the total. Only the reader uses this. */
  private @Nullable Distribution drained;

  /** Returns a stripe whose lock is never free. */
  static Stripe sealed() {
    Stripe stripe = new Stripe();
    stripe.state = LOCKED;
    return stripe;
  }

  /** Records a sample, or returns false at once if another thread holds the lock. */
  boolean tryRecord(long nanos) {
    if (STATE.getAndSet(this, LOCKED) == LOCKED) {
      return false;
    }
    try {
      add(nanos);
    } finally {
      STATE.lazySet(this, USED);
    }
    return true;
  }

  /**
   * All that was recorded since {@link #forgetDrained}, or null. Waits for a writer, so it is for
   * the agent's threads alone.
   */
  @SuppressWarnings("ThreadPriorityCheck") // a writer that takes long has been descheduled
  @Nullable Distribution drain(double scale) {
    if (state == EMPTY) {
      if (isFlat() && lockIfEmpty()) {
        unlockEmpty();
      }
      return drained;
    }
    while (STATE.getAndSet(this, LOCKED) == LOCKED) {
      Thread.yield();
    }
    long next = USED;
    try {
      drained = takeAll(drained == null ? Distribution.EMPTY : drained, scale);
      next = EMPTY;
    } finally {
      STATE.lazySet(this, next);
    }
    return drained;
  }

  void forgetDrained() {
    drained = null;
  }

  /**
   * Takes the lock if nothing is recorded, and then gives back the flat array, since the stripe has
   * fallen silent.
   */
  boolean lockIfEmpty() {
    boolean locked = STATE.compareAndSet(this, EMPTY, LOCKED);
    if (locked) {
      releaseFlatArray();
    }
    return locked;
  }

  void unlockEmpty() {
    STATE.lazySet(this, EMPTY);
  }
}
