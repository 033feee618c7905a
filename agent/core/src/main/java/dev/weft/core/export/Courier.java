package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.api.DeliveryException;
import dev.weft.api.Metric;
import dev.weft.api.Receiver;
import dev.weft.api.ReceiverFactory;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The work of a receiver's thread: opens the receiver, feeds it from the lanes, and closes it. It
 * looks at the lanes on a slow timer, and a host thread wakes it only for a full batch.
 */
final class Courier implements Runnable {
  private static final long LONGEST_PAUSE_NANOS = Linger.SHORTEST_NANOS;
  private static final long HANDOVER_NANOS = SECONDS.toNanos(1);

  /** Kept back when closing, for the metrics that say what became of the spans. */
  private static final long LAST_METRICS_NANOS = MILLISECONDS.toNanos(150);

  private static final int LARGE_BACKLOG = 4096;
  private static final String OPEN = "open";

  private final Outlet outlet;
  private final ReceiverFactory factory;
  private final List<Thread> predecessors = new ArrayList<>();
  private final CountDownLatch triedToOpen = new CountDownLatch(1);

  private volatile boolean broken;
  private volatile boolean closing;
  private volatile boolean abandoned;
  private volatile boolean inCall;
  private volatile long calledAt;
  private volatile long deadline;
  private volatile List<Metric> lastMetrics = Collections.emptyList();

  Courier(Outlet outlet, ReceiverFactory factory) {
    this.outlet = outlet;
    this.factory = factory;
  }

  void follow(Thread predecessor) {
    predecessors.add(predecessor);
  }

  boolean failsToOpen(long timeoutNanos) {
    try {
      return triedToOpen.await(timeoutNanos, NANOSECONDS) && broken;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  void finishBy(List<Metric> lastMetrics, long deadline) {
    outlet.metrics.offer(lastMetrics);
    this.lastMetrics = lastMetrics;
    this.deadline = deadline;
    closing = true;
  }

  /** The time for closing is up, and whatever is left has been counted as dropped. */
  void abandon() {
    abandoned = true;
  }

  /** How long the receiver has been in its current call, or zero. */
  long nanosInCall() {
    return inCall ? System.nanoTime() - calledAt : 0;
  }

  @Override
  public void run() {
    awaitPredecessors();
    Receiver receiver = open();
    if (receiver == null) {
      dropUntilClosed();
    } else {
      serve(receiver);
      flush(receiver);
      close(receiver);
    }
    if (factory instanceof PluginFactory) {
      close((PluginFactory) factory);
    }
  }

  private void awaitPredecessors() {
    long until = System.nanoTime() + HANDOVER_NANOS;
    for (Thread predecessor : predecessors) {
      Deadlines.join(predecessor, until);
    }
    predecessors.clear();
  }

  /** Keeps trying after an I/O error. Null after any other, or once it is too late. */
  private @Nullable Receiver open() {
    Backoff backoff = new Backoff();
    while (true) {
      boolean lastTry = closing;
      try {
        Receiver receiver = factory.create(outlet);
        outlet.wantOnly(receiver.signals());
        outlet.health.succeeded(OPEN);
        return receiver;
      } catch (IOException e) {
        outlet.health.stalled(OPEN, e);
        backoff.failed(System.nanoTime(), Duration.ZERO);
      } catch (Throwable e) {
        outlet.health.failed(OPEN, "it was not started", e);
        broken = true;
        return null;
      } finally {
        triedToOpen.countDown();
      }
      if (lastTry) {
        return null;
      }
      while (!closing && backoff.remaining(System.nanoTime()) > 0) {
        pause(backoff.remaining(System.nanoTime()));
      }
    }
  }

  private void dropUntilClosed() {
    while (!closing) {
      for (Lane lane : outlet.wantedLanes()) {
        lane.abandon();
      }
      pause(LONGEST_PAUSE_NANOS);
    }
  }

  private void serve(Receiver receiver) {
    List<Lane> lanes = outlet.wantedLanes();
    while (!closing) {
      long rest = deliverWhatIsRipe(lanes, receiver);
      if (rest > 0 && !closing) {
        pause(rest);
      }
    }
  }

  /**
   * One batch from each lane, so that a flood of spans keeps nothing else waiting. Returns the
   * nanoseconds until there may be more to do.
   */
  private long deliverWhatIsRipe(List<Lane> lanes, Receiver receiver) {
    long rest = LONGEST_PAUSE_NANOS;
    try {
      for (int i = 0; i < lanes.size() && !closing; i++) {
        Lane lane = lanes.get(i);
        long now = System.nanoTime();
        long retryIn = lane.backoff.remaining(now);
        long dueIn = retryIn > 0 ? retryIn : lane.ripensIn(now);
        if (dueIn <= 0) {
          deliver(lane, receiver);
        }
        rest = Math.min(rest, dueIn);
      }
    } catch (OutOfMemoryError e) {
      // Not even a failure could be reported. The host may recover, and this thread must be there.
      return LONGEST_PAUSE_NANOS;
    }
    return rest;
  }

  /** Metrics go last, to report on the rest; and first too, when the rest may take all the time. */
  private void flush(Receiver receiver) {
    if (outlet.spans.queued() > LARGE_BACKLOG) {
      drain(outlet.metrics, receiver, deadline);
      outlet.metrics.offer(lastMetrics);
    }
    long reserve = outlet.metrics.isWanted() ? LAST_METRICS_NANOS : 0;
    for (Lane lane : new Lane[] {outlet.logs, outlet.spans}) {
      drain(lane, receiver, deadline - reserve);
      lane.abandon();
    }
    drain(outlet.metrics, receiver, deadline);
  }

  /** Waits only when told how long to, so that a collector that is down holds up no exit. */
  private void drain(Lane lane, Receiver receiver, long until) {
    while (!abandoned
        && lane.isWanted()
        && (lane.queued() > 0 || lane.ripensIn(System.nanoTime()) <= 0)) {
      long now = System.nanoTime();
      long wait = Math.max(0, lane.backoff.remainingOfRequest(now));
      if (wait >= until - now) {
        return;
      }
      if (wait > 0) {
        pause(wait);
      } else if (!deliver(lane, receiver)
          && lane.backoff.remainingOfRequest(System.nanoTime()) <= 0) {
        return;
      }
    }
  }

  /** Returns false when the batch is to be offered again. */
  private boolean deliver(Lane lane, Receiver receiver) {
    long rejected = 0;
    try {
      if (lane.prepare() > 0) {
        send(lane, receiver);
        outlet.health.succeeded(lane.name());
      }
    } catch (Throwable e) {
      if (abandoned) {
        // The failure is Weft's own interrupt, and the summary has been given.
        return false;
      }
      DeliveryException told = e instanceof DeliveryException ? (DeliveryException) e : null;
      Duration retryAfter = told == null ? null : told.retryAfter();
      if (retryAfter != null) {
        outlet.health.stalled(lane.name(), e);
        lane.backoff.failed(System.nanoTime(), retryAfter);
        return false;
      }
      outlet.health.failed(lane.name(), "such " + lane.name() + " are dropped and counted", e);
      rejected = told == null ? Long.MAX_VALUE : told.rejectedItems();
    }
    lane.settle(rejected);
    lane.backoff.succeeded();
    return true;
  }

  private void send(Lane lane, Receiver receiver) throws IOException {
    calledAt = System.nanoTime();
    inCall = true;
    try {
      lane.send(receiver);
    } finally {
      inCall = false;
    }
  }

  private void close(Closeable closeable) {
    clearInterrupt();
    try {
      closeable.close();
    } catch (Throwable e) {
      outlet.health.failed("close", "it did not close cleanly", e);
    }
  }

  private void pause(long nanos) {
    clearInterrupt();
    LockSupport.parkNanos(this, nanos);
  }

  /** An interrupt only ends a blocked call. Left set, it would make every pause a spin. */
  private static void clearInterrupt() {
    Thread.interrupted();
  }
}
