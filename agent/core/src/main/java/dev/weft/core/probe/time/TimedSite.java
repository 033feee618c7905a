package dev.weft.core.probe.time;

import dev.weft.api.Attributes;
import dev.weft.api.Span;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Timer;
import dev.weft.core.metrics.Writer;
import dev.weft.core.path.Condition;
import dev.weft.core.path.Fields;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Reporter;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import org.jspecify.annotations.Nullable;

/** Times the calls of one method, and exports those that are sampled or slow as spans. */
public class TimedSite extends Site {
  /** Attached to a proxy's call once the method behind it has been counted. */
  private static final Object PASSED_ON = new Object();

  private final TimeProbe probe;
  private final Tap tap;
  private final Condition condition;
  private final Fields attributes;
  private final Fields attributesIfThrown;
  private final Fields details;
  private final @Nullable AsyncCalls async;
  private final SeriesCache seriesCache;
  private final long slowNanos;
  private final String defaultSpanName;

  public TimedSite(TimeProbe probe, Tap tap, WovenMethod method) {
    super(tap, method);
    this.probe = probe;
    this.tap = tap;
    this.condition = tap.condition();
    this.attributes = probe.attributes.at(method.name());
    this.attributesIfThrown = probe.attributesIfThrown.at(method.name());
    this.async = probe.async;
    this.details = probe.details.at(method.name());
    this.defaultSpanName = method.shortName();
    this.seriesCache =
        new SeriesCache(
            tap,
            attributes,
            !probe.failures.values().isEmpty()
                || async != null
                || !probe.atEntry.isEmpty()
                || probe.openCalls != null);
    this.slowNanos = probe.slowNanos;
  }

  @Override
  protected final boolean enter(Call call) {
    if (async != null && async.isResumption(call)) {
      return async.resume(call);
    } else if ((probe.outermost && call.isInside(tap)) || !condition.holds(call)) {
      return false;
    }
    probe.atEntry.capture(call);
    beginSpan(call);
    OpenCalls openCalls = probe.openCalls;
    if (openCalls != null && openCalls.item != null) {
      openCalls.open(call, openCalls.item.object(call));
    } else if (async != null) {
      async.begin(call);
    }
    return true;
  }

  /** A timed call starts no trace, and joins only one that is sampled. */
  protected void beginSpan(Call call) {
    Call enclosing = call.enclosingSpan();
    if (enclosing != null && enclosing.isSampled()) {
      call.beginSpan(0);
    }
  }

  /** Called as a call ends, unless it takes the short way out. */
  protected void endSpan(Call call) {}

  /** Whether every call must come to {@link #endSpan}. */
  protected boolean needsEveryEnd() {
    return false;
  }

  /** Whether a failed call leaves a span though it is not sampled. */
  protected boolean exportsFailure(Call call) {
    return false;
  }

  protected Span.Kind kind() {
    return Span.Kind.INTERNAL;
  }

  protected String spanName(Call call) {
    return defaultSpanName;
  }

  protected @Nullable Object attribute(int index, Call call) {
    return probe.atEntry.read(call.error() == null ? attributes : attributesIfThrown, index, call);
  }

  protected Attributes details(Call call) {
    return probe.atEntry.attributes(details, call);
  }

  @Override
  protected final boolean exitQuickly(long nanos, @Nullable Object firstSlot, Writer writer) {
    Timer series = seriesCache.seriesFor(firstSlot);
    if (series == null || nanos > slowNanos || probe.hasProxies || needsEveryEnd()) {
      return false;
    }
    return series.recordUnlessEnded(nanos, writer);
  }

  @Override
  protected final void exit(Call call, long endNanos) {
    if (async != null && async.endResumption(call, endNanos)) {
      return;
    }
    long nanos = endNanos - call.startNanos();
    boolean passedOn = call.attachment() == PASSED_ON;
    endSpan(call);
    String errorType = probe.failures.typeOf(call);
    boolean exported =
        call.isSampled() || nanos > slowNanos || (errorType != null && exportsFailure(call));
    if (probe.hasProxies) {
      tellProxy(call);
    }
    Key key = keyOf(call, errorType);
    if (async != null && passedOn) {
      async.withdraw(call);
    } else if (async != null) {
      async.returned(
          call, new OpenCall.Return(this, call, endNanos, key, errorType != null), endNanos);
      return;
    } else if (goesOn(call, endNanos, key, errorType != null)) {
      return;
    }
    Timer series = passedOn ? null : lookUp(call, key, errorType);
    if (exported) {
      export(call, endNanos, series, errorType);
    }
    if (series != null) {
      series.record(nanos, call.writer());
    }
  }

  /**
   * Whether the call stays open for a method of {@code until} to end. A call that throws has ended.
   */
  private boolean goesOn(Call call, long endNanos, Key key, boolean failed) {
    Object continuation = call.continuation();
    OpenCalls openCalls = probe.openCalls;
    if (continuation == null || openCalls == null) {
      return false;
    } else if (continuation == OpenCalls.UNFOLLOWED) {
      return true;
    }
    OpenCall open = (OpenCall) continuation;
    if (call.error() != null && openCalls.withdraw(open)) {
      return false;
    }
    open.returned(new OpenCall.Return(this, call, endNanos, key, failed), call.writer());
    return true;
  }

  /** Keeps the proxy that this call came through, if there is one, from counting it again. */
  private void tellProxy(Call call) {
    Call outer = call.outer();
    while (outer != null && outer.site().tap() != tap) {
      outer = outer.outer();
    }
    if (outer != null && outer.site().method().isProxy() && outer.method().equals(call.method())) {
      outer.attach(PASSED_ON);
    }
  }

  private Key keyOf(Call call, @Nullable String errorType) {
    Key key = call.writer().key();
    for (int i = 0; i < attributes.size(); i++) {
      key.add(attribute(i, call));
    }
    return key.add(method().functionName()).add(errorType);
  }

  private Timer lookUp(Call call, Key key, @Nullable String errorType) {
    Timer series = probe.durations.series(key);
    if (errorType == null && !probe.durations.isOverflow(series)) {
      seriesCache.learn(call, series);
    }
    return series;
  }

  private void export(
      Call call, long endNanos, @Nullable Timer series, @Nullable String errorType) {
    long nanos = endNanos - call.startNanos();
    Attributes identity = probe.reporter().identity();
    Attributes all =
        series == null || probe.durations.isOverflow(series)
            ? probe.durations.attributesOf(call.writer().lastKey()).with(identity)
            : series.attributesWith(identity);
    all = all.with(details(call));
    Reporter reporter = probe.reporter();
    if (nanos > slowNanos) {
      SlowCalls.OF_JVM.ended(new SlowSpan(this, call, endNanos, all, errorType != null, series));
      reporter.raiseAlarm();
    } else {
      reporter.span(call, spanName(call), kind(), endNanos, all, errorType != null);
    }
  }
}
