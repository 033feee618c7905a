package dev.weft.core.probe.time;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weft.api.Attributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Joins the slow calls that nest on one thread into one trace, at no cost to a call that is not
 * slow. A stopwatch leaves no sign while it runs, so a slow call that ends looks at its stack. If a
 * timed method is further out, its span is held, for that call to adopt should it be slow too. The
 * stack only decides what is held: the clock decides what ran inside what.
 */
public final class SlowCalls {
  /** One instance serves all rules, since calls of different rules nest on the same thread. */
  public static final SlowCalls OF_JVM = new SlowCalls();

  private static final int MAX_THREADS = 1000;
  private static final int MAX_HELD_BY_THREAD = 200;

  /** A walk of the stack would add too much to a shorter call, which is held without one. */
  private static final long WORTH_A_WALK_NANOS = MILLISECONDS.toNanos(2);

  /** The rules in force that have {@code slow}. */
  final List<TimeProbe> probes = new CopyOnWriteArrayList<>();

  final SlowestCalls slowest = new SlowestCalls();

  private final ConcurrentMap<SlowThread, SlowThread> threads = new ConcurrentHashMap<>();
  private final StackSampler sampler = new StackSampler(this);

  private SlowCalls() {}

  /**
   * Samples the stacks that are due, and lets go of spans that no call will adopt. It is for Weft's
   * own thread. Returns how soon it wants to look again, which is never while no call is slow or
   * may soon be.
   */
  public long look(long now) {
    return sampler.look(now);
  }

  /** The slowest of the last minutes, slowest first. */
  public List<Attributes> slowest(long now) {
    return slowest.list(now);
  }

  /** Called on the thread whose call it was. */
  void ended(SlowSpan span) {
    SlowThread thread = track(Thread.currentThread(), span.endNanos);
    if (thread == null) {
      export(span);
      return;
    }
    TimeProbe probe = (TimeProbe) span.site.tap().probe();
    if (!probe.isWatched()) {
      thread.unwatchedSlowNanos = probe.slowNanos;
    }
    probe.slowAt(span.endNanos);
    span.add(StackSample.summarize(thread.takeSamplesOf(span), span.site.method()));
    boolean mayBeAdopted = probes.contains(probe) && mayHaveOuterCall(span, probe);

    List<SlowSpan> outermost = new ArrayList<>();
    int size = 0;
    for (SlowSpan earlier : thread.take(thread.held())) {
      if (!span.adopt(earlier)) {
        outermost.add(earlier);
        size += earlier.size();
      }
    }
    outermost.add(span);
    if (!mayBeAdopted || size + span.size() > MAX_HELD_BY_THREAD || !thread.hold(outermost)) {
      export(outermost);
    }
  }

  /**
   * Returns the thread's entry, or null when too many threads are tracked. Each slow call of an
   * untracked thread is a trace of its own, with no stack.
   */
  @Nullable SlowThread track(Thread thread, long now) {
    SlowThread fresh = new SlowThread(thread, now);
    SlowThread known = threads.get(fresh);
    if (known != null) {
      known.slowAt = now;
      return known;
    } else if (threads.size() >= MAX_THREADS) {
      return null;
    }
    known = threads.putIfAbsent(fresh, fresh);
    return known != null ? known : fresh;
  }

  Collection<SlowThread> threads() {
    return threads.keySet();
  }

  void forget(SlowThread thread) {
    threads.remove(thread);
    export(thread.retire());
  }

  /** Exports all that is held, since the rule ends and its calls may never adopt any of it. */
  void leave(TimeProbe probe) {
    if (probes.remove(probe)) {
      for (SlowThread thread : threads()) {
        forget(thread);
      }
      if (probes.isEmpty()) {
        slowest.clear();
      }
    }
  }

  void export(List<SlowSpan> spans) {
    for (SlowSpan span : spans) {
      export(span);
    }
  }

  /** How many of these frames may be calls of {@code time} rules with {@code slow}. */
  int timedAmong(StackTraceElement[] frames) {
    int timed = 0;
    for (StackTraceElement frame : frames) {
      for (TimeProbe probe : probes) {
        if (probe.frames.contains(frame)) {
          timed++;
          break;
        }
      }
    }
    return timed;
  }

  private boolean mayHaveOuterCall(SlowSpan span, TimeProbe probe) {
    int itself = probe.startsTraces() ? 0 : 1;
    return span.nanos() < WORTH_A_WALK_NANOS
        || timedAmong(new Throwable().getStackTrace()) > itself;
  }

  private void export(SlowSpan span) {
    slowest.add(span.export(), span.nanos(), span.endNanos);
  }
}
