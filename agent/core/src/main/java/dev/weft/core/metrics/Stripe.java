package dev.weft.core.metrics;

import dev.weft.api.Distribution;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A {@link Tally} behind a lock that writers only ever try. They are one object, so that a call
 * writes to the lock and the totals in one cache line.
 */
final class Stripe extends Tally {
  private static final long EMPTY = 0;
  private static final long USED = 1;
  private static final long LOCKED = -1;
  private static final AtomicLongFieldUpdater<Stripe> STATE =
      AtomicLongFieldUpdater.newUpdater(Stripe.class, "state");

  private volatile long state;

  @SuppressWarnings({"unused", "MultiVariableDeclaration"}) // padding, like the tally's own
  private long after1, after2, after3, after4, after5, after6, after7;

  /** False, at once, when another thread is here. */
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

  /** Moves everything out. Waits for a writer, so it is for the agent's threads alone. */
  @SuppressWarnings("ThreadPriorityCheck") // a writer that takes long has been descheduled
  void drainTo(Distribution.Builder total) {
    while (STATE.getAndSet(this, LOCKED) == LOCKED) {
      Thread.yield();
    }
    try {
      moveTo(total);
    } finally {
      STATE.lazySet(this, EMPTY);
    }
  }

  boolean isEmpty() {
    return state == EMPTY;
  }

  /** Gives back the flat array of a stripe that has fallen silent. */
  void shrink() {
    if (isFlat() && STATE.compareAndSet(this, EMPTY, LOCKED)) {
      releaseFlatArray();
      STATE.lazySet(this, EMPTY);
    }
  }
}
