package dev.weft.core.probe;

import dev.weft.api.SpanContext;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The spans in which tasks were handed to other threads, by the identity of the task, which is held
 * weakly. It takes no lock, since the scheduler of virtual threads comes here too, at points where
 * to block could be to deadlock.
 */
public final class Handovers {
  private static final int MAX_WAITING = 100_000;
  private static final int BUCKETS = 1 << 13;

  /** The tables of the rules whose tasks are threads. */
  private static final List<Handovers> TO_THREADS = new CopyOnWriteArrayList<>();

  private final RuleHealth health;

  /** A bucket is replaced whole, and is null when empty. */
  private final AtomicReferenceArray<Handover @Nullable []> buckets =
      new AtomicReferenceArray<>(BUCKETS);

  private final AtomicInteger size = new AtomicInteger();
  private volatile boolean closed;

  public Handovers(RuleHealth health) {
    this.health = health;
  }

  /** From now on, a thread that is a task here is in that span from its first woven call on. */
  public void offerToThreads() {
    TO_THREADS.add(this);
  }

  /**
   * Takes every thread out of the spans that came from here, since the methods that would end them
   * may no longer be woven.
   */
  public void close() {
    closed = true;
    TO_THREADS.remove(this);
  }

  public boolean isEmpty() {
    return size.get() == 0;
  }

  /**
   * One object may be handed over many times before it runs. Handovers from the same span add up. A
   * handover from another span replaces the earlier ones: they may have been rejected, and would
   * then put each later run in the trace of the one before.
   */
  public void put(Object task, SpanContext span, Site site) {
    while (size.get() < MAX_WAITING) {
      Handover earlier = find(task);
      // To make a task and then hand it over is to ask for one run.
      int waiting = earlier == null || earlier.site.isConstructor ? 0 : earlier.runs;
      boolean sameSpan = earlier != null && earlier.span.spanId() == span.spanId();
      if (replace(earlier, new Handover(task, span, site, sameSpan ? waiting + 1 : 1))) {
        if (waiting > 0 && !sameSpan) {
          health.dropped("tasks that lost their trace: the same object was handed over again");
        }
        return;
      }
    }
    forget(task);
    health.dropped("tasks that lost their trace: over " + MAX_WAITING + " waiting");
  }

  public void forget(Object task) {
    Handover found = find(task);
    while (found != null && !replace(found, null)) {
      found = find(task);
    }
  }

  /** The span for one run of the task, on the thread of this call. */
  public @Nullable CarriedSpan take(Object task, Call call) {
    for (Handover found = find(task); found != null; found = find(task)) {
      Handover rest =
          found.runs == 1 ? null : new Handover(task, found.span, found.site, found.runs - 1);
      if (replace(found, rest)) {
        return carry(found, call.thread);
      }
    }
    return null;
  }

  /** Like {@link #take}, but the span stays in the table for as long as the task does. */
  public @Nullable CarriedSpan peek(Object task, Call call) {
    Handover found = find(task);
    return found == null ? null : carry(found, call.thread);
  }

  public void forgetCollected() {
    for (int i = 0; i < BUCKETS && !isEmpty(); i++) {
      Handover[] bucket = buckets.get(i);
      for (int j = 0; bucket != null && j < bucket.length; j++) {
        if (bucket[j].get() == null) {
          replace(bucket[j], null);
        }
      }
    }
  }

  static @Nullable CarriedSpan inheritedBy(HostThread thread) {
    for (Handovers each : TO_THREADS) {
      Handover found = each.find(Thread.currentThread());
      if (found != null && each.replace(found, null)) {
        return each.carry(found, thread);
      }
    }
    return null;
  }

  boolean isClosed() {
    return closed;
  }

  private CarriedSpan carry(Handover handover, HostThread thread) {
    Call span = new Call(thread, HostThread.NONE, handover.site);
    span.standFor(handover.span, true);
    return new CarriedSpan(span, this);
  }

  private @Nullable Handover find(Object task) {
    Handover[] bucket = isEmpty() ? null : buckets.get(bucketOf(task));
    for (int i = 0; bucket != null && i < bucket.length; i++) {
      if (bucket[i].get() == task) {
        return bucket[i];
      }
    }
    return null;
  }

  /** Adds, replaces or removes. False when another thread has changed that task's entry. */
  private boolean replace(@Nullable Handover old, @Nullable Handover fresh) {
    Handover either = old != null ? old : fresh;
    while (either != null) {
      Handover[] before = buckets.get(either.bucket);
      int length = before == null ? 0 : before.length;
      Handover[] after = new Handover[length + 1];
      int kept = 0;
      for (int i = 0; before != null && i < length; i++) {
        if (before[i] != old && (old != null || before[i].get() != either.get())) {
          after[kept++] = before[i];
        }
      }
      if (kept != (old == null ? length : length - 1)) {
        return false;
      } else if (fresh != null) {
        after[kept++] = fresh;
      }
      if (buckets.compareAndSet(
          either.bucket, before, kept == 0 ? null : Arrays.copyOf(after, kept))) {
        size.addAndGet(kept - length);
        return true;
      }
    }
    return true;
  }

  private static int bucketOf(Object task) {
    return System.identityHashCode(task) & (BUCKETS - 1);
  }

  private static final class Handover extends WeakReference<Object> {
    final int bucket;
    final SpanContext span;
    final Site site;
    final int runs;

    Handover(Object task, SpanContext span, Site site, int runs) {
      super(task);
      this.bucket = bucketOf(task);
      this.span = span;
      this.site = site;
      this.runs = runs;
    }
  }
}
