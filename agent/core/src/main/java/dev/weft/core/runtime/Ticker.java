package dev.weft.core.runtime;

import dev.weft.core.support.Log;
import dev.weft.core.support.WeftThread;
import java.util.concurrent.locks.LockSupport;

/** A thread that does one job again and again, and outlives a round that fails. */
abstract class Ticker implements Runnable {
  static final long PERIOD_NANOS = 250_000_000;
  private static final long STOP_MILLIS = 1000;

  private final Thread thread;
  private volatile boolean stopped;

  Ticker(String job) {
    thread = new WeftThread(job, this);
  }

  abstract void tick();

  /** How long to wait before the next tick. */
  long restNanos() {
    return PERIOD_NANOS;
  }

  final void start() {
    thread.start();
  }

  final void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  final void awaitEnd() throws InterruptedException {
    thread.join(STOP_MILLIS);
  }

  @Override
  public final void run() {
    boolean failing = false;
    for (LockSupport.parkNanos(restNanos()); !stopped; LockSupport.parkNanos(restNanos())) {
      try {
        tick();
        failing = false;
      } catch (RuntimeException | Error e) {
        if (!failing) {
          Log.say(thread.getName() + " failed, and keeps trying: " + e);
        }
        failing = true;
      }
      // A host that interrupts every thread would otherwise make this one spin.
      Thread.interrupted();
    }
  }
}
