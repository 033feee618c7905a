package dev.weft.core.support;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread that does one job again and again, and outlives whatever a round throws. It starts no
 * round while the heap is exhausted, so a job need only be safe to repeat after it was cut short.
 */
public abstract class Ticker implements Runnable {
  public static final long PERIOD_NANOS = 250_000_000;
  private static final long STOP_MILLIS = 1000;

  private final Thread thread;
  private volatile boolean stopped;

  private @Nullable Throwable failure;
  private boolean heldUp;
  private boolean complained;

  protected Ticker(String job) {
    thread = new WeftThread(job, this);
  }

  protected abstract void tick();

  /** How long to wait before the next tick. */
  protected long restNanos() {
    return PERIOD_NANOS;
  }

  /** Runs on the thread, after its last tick. */
  protected void afterLastTick() {}

  /** Does nothing once it has been started. */
  public final void start() {
    if (thread.getState() == Thread.State.NEW) {
      // This call also initializes Heap, which could not be done once the heap is full.
      heldUp = !Heap.hasRoom();
      thread.start();
    }
  }

  public final Thread thread() {
    return thread;
  }

  /** Cuts the current rest short. */
  public final void wake() {
    LockSupport.unpark(thread);
  }

  public final void stop() {
    stopped = true;
    wake();
  }

  /** Waits for up to a second. */
  public final void awaitEnd() {
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public final void run() {
    while (!stopped) {
      try {
        restAndTick();
      } catch (Throwable e) {
        // Without heap any call from here could throw again, so the next round deals with it.
        failure = e;
        heldUp = true;
      }
    }
    afterLastTick();
  }

  private void restAndTick() {
    // A host that interrupts every thread would otherwise make this one spin.
    Thread.interrupted();
    LockSupport.parkNanos(this, heldUp ? PERIOD_NANOS : restNanos());
    Throwable earlier = failure;
    failure = null;
    if (earlier != null) {
      complain(earlier);
    }
    heldUp = !Heap.hasRoom();
    if (!stopped && !heldUp) {
      tick();
      complained = false;
    }
  }

  private void complain(Throwable cause) {
    Heap.note(cause);
    if (!complained && !(cause instanceof OutOfMemoryError)) {
      complained = true;
      Log.say(thread.getName() + " failed, and keeps trying: " + cause);
    }
  }
}
