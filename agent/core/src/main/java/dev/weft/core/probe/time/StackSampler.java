package dev.weft.core.probe.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.core.probe.RunningCall;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the stacks of threads that are in a slow call. The calls of a rule with {@code stuck} can
 * be seen while they run, so each is sampled once it is slow. Those of other rules cannot, so the
 * threads that such a rule found slow are sampled for a while, in the hope that they will be slow
 * again.
 *
 * <p>A stack stops the JVM for a moment, so after each round the sampler rests a hundred times as
 * long.
 */
final class StackSampler {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long MIN_PERIOD_NANOS = MILLISECONDS.toNanos(20);
  private static final long ALERT_NANOS = SECONDS.toNanos(30);
  private static final long MAX_HOLD_NANOS = SECONDS.toNanos(60);

  /** How often a thread with held spans is checked for the call that they wait for. */
  private static final long HOLD_CHECK_NANOS = MILLISECONDS.toNanos(500);

  private static final int REST_PER_WORK = 100;
  private static final int MAX_STACKS_PER_ROUND = 10;

  /** A collection that falls into a round must not stop the sampling for minutes. */
  private static final long MAX_REST_NANOS = SECONDS.toNanos(2);

  private final SlowCalls calls;
  private final List<SlowThread> due = new ArrayList<>();
  private long restingUntil = System.nanoTime();
  private long untilNextLook;

  StackSampler(SlowCalls calls) {
    this.calls = calls;
  }

  /** Returns how soon it wants to look again. */
  synchronized long look(long now) {
    if (restingUntil - now > 0) {
      return restingUntil - now;
    }
    untilNextLook = NEVER;
    for (TimeProbe probe : calls.probes) {
      lookAtRunningCalls(probe, now);
    }
    for (SlowThread thread : calls.threads()) {
      lookAt(thread, now);
    }
    return due.isEmpty() ? untilNextLook : Math.max(sampleDue(), untilNextLook);
  }

  private void lookAtRunningCalls(TimeProbe probe, long now) {
    if (probe.isWatched() && probe.wasSlowSince(now - ALERT_NANOS)) {
      // Every call that will be slow is then seen before it is.
      lookAgainIn(probe.slowNanos);
    }
    for (RunningCall call : probe.runningCalls(now)) {
      long age = call.ageNanos(now);
      SlowThread thread = age > probe.slowNanos ? calls.track(call.thread(), now) : null;
      if (thread != null) {
        // Ever more rarely, so that a call that hangs costs next to nothing.
        sampleEvery(Math.max(probe.slowNanos / 2, age / 8), thread, now);
      } else if (age <= probe.slowNanos) {
        lookAgainIn(probe.slowNanos - age);
      }
    }
  }

  private void lookAt(SlowThread thread, long now) {
    List<SlowSpan> held = thread.held();
    boolean isAlert = now - thread.slowAt < ALERT_NANOS;
    if (!thread.thread.isAlive() || (!isAlert && held.isEmpty())) {
      calls.forget(thread);
    } else if (!held.isEmpty() && now - held.get(0).endNanos > MAX_HOLD_NANOS) {
      calls.export(thread.take(held));
    } else if (isAlert && thread.unwatchedSlowNanos != 0) {
      sampleEvery(thread.unwatchedSlowNanos / 2, thread, now);
    }
    if (!thread.held().isEmpty()) {
      sampleEvery(HOLD_CHECK_NANOS, thread, now);
    }
  }

  private void sampleEvery(long wantedNanos, SlowThread thread, long now) {
    long period = Math.max(MIN_PERIOD_NANOS, wantedNanos);
    long waited = now - thread.sampledAt;
    lookAgainIn(waited < period ? period - waited : period);
    if (waited >= period && !due.contains(thread)) {
      // Those that have waited longest come first, so that a crowd takes turns.
      int place = 0;
      while (place < due.size() && due.get(place).sampledAt - thread.sampledAt <= 0) {
        place++;
      }
      due.add(place, thread);
      if (due.size() > MAX_STACKS_PER_ROUND) {
        due.remove(MAX_STACKS_PER_ROUND);
      }
    }
  }

  private void lookAgainIn(long nanos) {
    untilNextLook = Math.min(untilNextLook, Math.max(MIN_PERIOD_NANOS, nanos));
  }

  /** Returns how long it must rest. */
  private long sampleDue() {
    long workNanos = 0;
    try {
      for (SlowThread thread : due) {
        workNanos += sample(thread);
      }
    } finally {
      due.clear();
    }
    long rest = Math.min(MAX_REST_NANOS, REST_PER_WORK * workNanos);
    restingUntil = System.nanoTime() + rest;
    return rest;
  }

  /** Returns how long the stack took. */
  private long sample(SlowThread thread) {
    List<SlowSpan> held = thread.held();
    long from = System.nanoTime();
    StackTraceElement[] frames = thread.thread.getStackTrace();
    long to = System.nanoTime();
    thread.sampledAt = from;
    thread.add(new StackSample(frames, from, to));
    if (!held.isEmpty() && calls.timedAmong(frames) == 0) {
      calls.export(thread.take(held));
    }
    return to - from;
  }
}
