package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.api.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * The end of all receivers, at exit or detach. One that sends over a network has until the
 * deadline. A local one has as long as it makes progress, within reason, because all that slows it
 * is a busy machine; and it closes last, so that it records what the others lost.
 */
final class Closing {
  private static final long LOCAL_FLUSH_NANOS = SECONDS.toNanos(30);
  private static final long LOCAL_STALL_NANOS = SECONDS.toNanos(10);
  private static final long POLL_NANOS = 2_000_000;

  private final List<Outlet> local = new ArrayList<>();
  private final List<Outlet> others;
  private final long deadline;

  /** Begins to close the running outlets. Those that are retiring have begun already. */
  Closing(List<Outlet> running, List<Outlet> retiring, List<Metric> lastMetrics, long deadline) {
    this.deadline = deadline;
    others = new ArrayList<>(retiring);
    for (Outlet outlet : running) {
      (outlet.isLocal() ? local : others).add(outlet);
    }
    for (Outlet outlet : running) {
      if (outlet.isLocal() && local.size() + others.size() > 1) {
        outlet.courier.withholdLastWord();
      }
      outlet.beginClose(
          lastMetrics, outlet.isLocal() ? System.nanoTime() + LOCAL_FLUSH_NANOS : deadline);
    }
  }

  void await() {
    long begunAt = System.nanoTime();
    for (Outlet outlet : others) {
      outlet.awaitClose(deadline);
    }
    List<Outlet> flushed = new ArrayList<>();
    for (Outlet outlet : local) {
      if (awaitFlush(outlet.courier, begunAt)) {
        flushed.add(outlet);
      } else {
        outlet.awaitClose(System.nanoTime());
      }
    }
    for (Outlet outlet : local) {
      outlet.courier.haveLastWord();
    }
    long lastWordsBy = System.nanoTime() + LOCAL_STALL_NANOS;
    for (Outlet outlet : flushed) {
      outlet.awaitClose(lastWordsBy);
    }
  }

  /** False when it has stalled, as on a disk that hangs. */
  private static boolean awaitFlush(Courier courier, long begunAt) {
    while (!courier.isFlushed() && courier.thread().isAlive()) {
      long now = System.nanoTime();
      boolean stalled =
          now - begunAt > LOCAL_STALL_NANOS
              && (courier.nanosInCall() > LOCAL_STALL_NANOS
                  || now - begunAt > LOCAL_FLUSH_NANOS + LOCAL_STALL_NANOS);
      if (stalled || Thread.currentThread().isInterrupted()) {
        return false;
      }
      Deadlines.join(courier.thread(), now + POLL_NANOS);
    }
    return true;
  }
}
