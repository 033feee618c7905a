package dev.weft.core.probe.time;

import dev.weft.api.Attributes;
import dev.weft.api.Exemplar;
import dev.weft.api.Span;
import dev.weft.api.SpanContext;
import dev.weft.core.metrics.Timer;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Reporter;
import dev.weft.core.probe.SpanIdentity;
import dev.weft.core.support.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slow call that has ended and is not yet exported, with the slow calls that ran inside it. One
 * thread at a time owns it. It holds no object of the host's.
 */
final class SlowSpan {
  final TimedSite site;
  final long startNanos;
  final long endNanos;

  private final Reporter reporter;
  private final String name;
  private final boolean failed;
  private final @Nullable Timer series;

  private final List<SlowSpan> inner = new ArrayList<>();
  private Attributes attributes;
  private SpanIdentity id;
  private int size = 1;

  /** Whether other spans, perhaps in other JVMs, may carry its trace id already. */
  private boolean traceIsShared;

  SlowSpan(
      TimedSite site,
      Call call,
      long endNanos,
      Attributes attributes,
      boolean failed,
      @Nullable Timer series) {
    this.site = site;
    this.endNanos = endNanos;
    this.failed = failed;
    this.series = series;
    this.attributes =
        attributes.toBuilder()
            .put(Names.SLOW, true)
            .put(Names.THREAD, Thread.currentThread().getName())
            .build();
    reporter = site.tap().probe().reporter();
    startNanos = call.startNanos();
    name = site.spanName(call);
    traceIsShared = call.isSpan();
    id = call.identityToExport();
  }

  long nanos() {
    return endNanos - startNanos;
  }

  /** Counts this span and all the spans inside it. */
  int size() {
    return size;
  }

  void add(Attributes more) {
    attributes = attributes.with(more);
  }

  /**
   * Takes in a call that ended earlier on the same thread, if that ran inside this one and can be
   * in its trace. Returns whether it did.
   */
  boolean adopt(SlowSpan earlier) {
    boolean ranInside = earlier.startNanos - startNanos >= 0;
    long spanId = id.context.spanId();
    long itsParent = earlier.id.parentSpanId;
    if (!ranInside || (itsParent != spanId && itsParent != id.parentSpanId)) {
      return false;
    }
    if (itsParent == 0 && earlier.traceIsShared) {
      if (traceIsShared) {
        return false;
      }
      id = id.inTraceOf(earlier.id.context);
      traceIsShared = true;
    }
    earlier.id = earlier.id.under(spanId);
    inner.add(earlier);
    size += earlier.size;
    return true;
  }

  /** Exports it and all inside it, and returns its line for {@code top}. */
  Attributes export() {
    Span span = exportIn(id.context);
    SlowSpan heaviest = withMostSelfTime();
    return SlowestCalls.describe(span).toBuilder()
        .put("mostly_in", heaviest.name)
        .put("mostly_in_seconds", (double) heaviest.selfNanos() / 1e9)
        .put("stack", heaviest.attributes.get(Names.STACK))
        .build();
  }

  private Span exportIn(SpanContext whole) {
    for (SlowSpan each : inner) {
      each.exportIn(whole);
    }
    Span span =
        reporter.span(
            id.inTraceOf(whole), name, site.kind(), startNanos, endNanos, attributes, failed);
    if (series != null) {
      series.exemplify(new Exemplar((double) nanos() / 1e9, span.endEpochNanos(), span.context()));
    }
    return span;
  }

  private SlowSpan withMostSelfTime() {
    SlowSpan most = this;
    for (SlowSpan each : inner) {
      SlowSpan candidate = each.withMostSelfTime();
      if (candidate.selfNanos() > most.selfNanos()) {
        most = candidate;
      }
    }
    return most;
  }

  private long selfNanos() {
    long self = nanos();
    for (SlowSpan each : inner) {
      self -= each.nanos();
    }
    return self;
  }
}
