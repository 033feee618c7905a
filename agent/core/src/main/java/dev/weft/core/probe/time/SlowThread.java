package dev.weft.core.probe.time;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A host thread that has been slow of late: its spans that wait for an outer call, and its sampled
 * stacks. It and Weft's thread share these without a lock. Equal to another for the same thread.
 */
final class SlowThread {
  private static final int MAX_SAMPLES = 16;
  private static final List<SlowSpan> NONE = Collections.emptyList();

  final Thread thread;

  /** When it was last seen to be slow. */
  volatile long slowAt;

  /** The threshold of the last rule without {@code stuck} that found it slow, or 0. */
  volatile long unwatchedSlowNanos;

  /** Only Weft's thread uses it. */
  long sampledAt;

  /**
   * The held spans, oldest first. It is null once this entry is retired, so that no span can be
   * left where nobody looks.
   */
  private final AtomicReference<@Nullable List<SlowSpan>> held = new AtomicReference<>(NONE);

  private final ConcurrentLinkedDeque<StackSample> samples = new ConcurrentLinkedDeque<>();

  SlowThread(Thread thread, long now) {
    this.thread = thread;
    slowAt = now;
    sampledAt = now - Long.MAX_VALUE / 2;
  }

  /** Returns the held spans, which no thread owns until they are {@linkplain #take taken}. */
  List<SlowSpan> held() {
    List<SlowSpan> spans = held.get();
    return spans == null ? NONE : spans;
  }

  /**
   * Takes the spans that {@link #held} returned. Returns none if another thread changed them first.
   */
  List<SlowSpan> take(List<SlowSpan> seen) {
    return held.compareAndSet(seen, NONE) ? seen : NONE;
  }

  /**
   * Holds these spans. Only the host's thread calls it, after taking what was held. Returns false
   * if this entry is retired.
   */
  boolean hold(List<SlowSpan> spans) {
    return held.compareAndSet(NONE, spans);
  }

  /** Refuses all further spans, and returns those that were still held. */
  List<SlowSpan> retire() {
    List<SlowSpan> spans = held.getAndSet(null);
    return spans == null ? NONE : spans;
  }

  void add(StackSample sample) {
    samples.addLast(sample);
    if (samples.size() > MAX_SAMPLES) {
      samples.pollFirst();
    }
  }

  /** Inner calls end first and take theirs, so a call is left with the samples of its own time. */
  List<StackSample> takeSamplesOf(SlowSpan span) {
    List<StackSample> within = new ArrayList<>();
    for (StackSample sample : samples) {
      if (sample.fromNanos - span.startNanos >= 0) {
        samples.remove(sample);
        if (span.endNanos - sample.toNanos >= 0) {
          within.add(sample);
        }
      }
    }
    return within;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a host's subclass of Thread may override equals
  public boolean equals(@Nullable Object other) {
    return other instanceof SlowThread && ((SlowThread) other).thread == thread;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(thread);
  }
}
