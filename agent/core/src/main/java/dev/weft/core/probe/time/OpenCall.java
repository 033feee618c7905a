package dev.weft.core.probe.time;

import dev.weft.api.Attributes;
import dev.weft.api.Span;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Timer;
import dev.weft.core.metrics.Writer;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Reporter;
import dev.weft.core.probe.SpanIdentity;
import dev.weft.core.support.Durations;
import dev.weft.core.support.Names;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A call of a rule with {@code until}. It has two halves, its method's return and its ending, which
 * may come in either order and on any threads. The later one records it. It holds no object of the
 * host's.
 */
final class OpenCall {
  final OpenCalls.ItemKey item;

  private final TimeProbe probe;
  private final AtomicReference<@Nullable Object> earlierHalf = new AtomicReference<>();
  private volatile @Nullable Return returned;

  /** Only the agent's own thread uses it. */
  private boolean reportedStuck;

  OpenCall(TimeProbe probe, OpenCalls.ItemKey item) {
    this.probe = probe;
    this.item = item;
  }

  void returned(Return half, Writer writer) {
    returned = half;
    Object ending = earlierHalf.getAndSet(half);
    if (ending != null) {
      record(half, (Ending) ending, writer);
    }
  }

  void ended(Ending half, Writer writer) {
    Object earlier = earlierHalf.getAndSet(half);
    if (earlier != null) {
      record((Return) earlier, half, writer);
    }
  }

  /** Returns zero while the call's method still runs, since it is then seen as a running call. */
  long ageNanos(long now) {
    Return begun = returned;
    return begun == null ? 0 : Math.max(0, now - begun.startNanos);
  }

  /** Reports the call as stuck, at most once, and returns whether it did so now. */
  boolean reportIfOlder(long limitNanos, long now) {
    Return begun = returned;
    long age = ageNanos(now);
    if (begun == null || reportedStuck || age < limitNanos) {
      return false;
    }
    String sentence = begun.name + " has not ended after " + Durations.format((double) age / 1e9);
    Attributes attributes = probe.durations.attributesOf(new Key().addAll(begun.key));
    probe.reporter().stuck(sentence, age, attributes.with(begun.details), begun.span.context);
    reportedStuck = true;
    return true;
  }

  private void record(Return begun, Ending ending, Writer writer) {
    long nanos = Math.max(begun.nanos - begun.startNanos, ending.nanos - begun.startNanos);
    Key key = writer.key().addAll(ending.applyTo(begun.key));
    Timer series = probe.durations.series(key);
    boolean failed = begun.failed || ending.errorType != null;
    boolean slow = nanos > probe.slowNanos;
    if (begun.sampled || slow || (failed && begun.exportsFailure)) {
      Reporter reporter = probe.reporter();
      Attributes attributes =
          probe
              .durations
              .attributesOf(key)
              .with(reporter.identity())
              .with(begun.details)
              .with(ending.details);
      Span span =
          reporter.span(
              begun.span,
              begun.name,
              begun.kind,
              begun.startNanos,
              begun.startNanos + nanos,
              slow ? attributes.with(Attributes.of(Names.SLOW, true)) : attributes,
              failed);
      if (slow) {
        SlowCalls.OF_JVM.slowest.add(SlowestCalls.describe(span), nanos, begun.startNanos + nanos);
        reporter.slow(series, nanos, begun.span.context);
      }
    }
    series.record(nanos, writer);
  }

  /** What was known when the call's own method returned. */
  static final class Return {
    private final long startNanos;
    private final long nanos;
    private final String name;
    private final Span.Kind kind;
    private final @Nullable Object[] key;
    private final Attributes details;
    private final boolean failed;
    private final boolean sampled;
    private final boolean exportsFailure;
    private final SpanIdentity span;

    Return(TimedSite site, Call call, long nanos, Key key, boolean failed) {
      this.nanos = nanos;
      this.key = key.toArray();
      this.failed = failed;
      startNanos = call.startNanos();
      name = site.spanName(call);
      kind = site.kind();
      details = site.details(call);
      sampled = call.isSampled();
      exportsFailure = site.exportsFailure(call);
      span = call.identityToExport();
    }
  }

  /** What was read at the method that ended the call. */
  static final class Ending {
    private final long nanos;

    /** In the order of the rule's attributes, with null for each that stays as it was. */
    private final @Nullable Object[] attributes;

    private final Attributes details;
    private final @Nullable String errorType;

    Ending(
        long nanos, @Nullable Object[] attributes, Attributes details, @Nullable String errorType) {
      this.nanos = nanos;
      this.attributes = attributes;
      this.details = details;
      this.errorType = errorType;
    }

    /** A key starts with the rule's attributes, and ends with the type of the error. */
    private @Nullable Object[] applyTo(@Nullable Object[] key) {
      @Nullable Object[] changed = key.clone();
      for (int i = 0; i < attributes.length; i++) {
        if (attributes[i] != null) {
          changed[i] = attributes[i];
        }
      }
      if (errorType != null) {
        changed[changed.length - 1] = errorType;
      }
      return changed;
    }
  }
}
