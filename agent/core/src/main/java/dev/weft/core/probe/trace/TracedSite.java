package dev.weft.core.probe.trace;

import dev.weft.api.Attributes;
import dev.weft.api.Span;
import dev.weft.api.SpanContext;
import dev.weft.core.path.Condition;
import dev.weft.core.path.Roots;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Ids;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.probe.time.TimedSite;
import dev.weft.core.support.Names;
import dev.weft.core.support.RateLimit;
import org.jspecify.annotations.Nullable;

/** Makes each call of one method a span. */
final class TracedSite extends TimedSite {
  /** On a span that is named {@code _OTHER}: the name that it would have had. */
  private static final String ORIGINAL_NAME = "weft.original_name";

  private final Span.Kind kind;
  private final Condition known;
  private final Sampler sampler;
  private final Placement placement;
  private final @Nullable RateLimit newTraces;
  private final @Nullable Carrier carrier;

  /** Set only when the name differs from call to call. */
  private final @Nullable Value varyingName;

  private final String fixedName;
  private final double fixedShare;
  private final boolean[] isLikeName;
  private final boolean[] isNamesTemplate;

  TracedSite(TraceProbe probe, Tap tap, WovenMethod method) {
    super(probe, tap, method);
    kind = probe.kind;
    known = probe.known;
    sampler = probe.sampler;
    placement = probe.placement;
    newTraces = probe.newTraces;
    carrier = probe.carrier;
    Value name = probe.spanName == null ? null : probe.spanName.at(method.name());
    boolean fixed = name == null || name.isConstantPerMethod();
    String text = name != null && fixed ? name.text(Roots.of(null)) : null;
    varyingName = fixed ? null : name;
    fixedName = text != null ? text : method.shortName();
    fixedShare = sampler.shareOf(fixedName);
    isLikeName = probe.attributesLikeSpanName(false);
    isNamesTemplate = probe.attributesLikeSpanName(true);
  }

  @Override
  protected void beginSpan(Call call) {
    if (varyingName != null) {
      call.label(varyingName.text(call));
    }
    joinTrace(call, shareOf(call));
    boolean startsTrace = call.isSampled() && call.parentSpanId() == 0;
    if (startsTrace && newTraces != null && !newTraces.admits(tap().probe().clock().nanoTime())) {
      call.standFor(call.context(), false);
      tap().probe().health().dropped("traces not sampled: over the rule's traces_per_second");
    }
    if (kind == Span.Kind.CLIENT && carrier != null) {
      carrier.inject(call);
    }
  }

  private void joinTrace(Call call, double share) {
    Carrier incoming = kind == Span.Kind.SERVER ? carrier : null;
    SpanContext caller = incoming == null ? null : incoming.extract(call);
    String root = placement.rootOf(call);
    if (root != null) {
      placement.beginIn(root, call, share);
    } else if (incoming == null && call.enclosingSpan() != null) {
      call.beginSpan(share);
    } else if (!call.beginUnderOtelAgent()) {
      beginOutermost(call, caller, share);
    }
  }

  private void beginOutermost(Call call, @Nullable SpanContext caller, double share) {
    if (caller != null || !placement.beginAdopted(call, share)) {
      if (kind == Span.Kind.SERVER) {
        call.beginSpanUnder(caller, true, share);
      } else {
        call.beginSpan(share);
      }
    }
  }

  @Override
  protected void endSpan(Call call) {
    if (!known.holds(call)) {
      call.attach(spanName(call));
      call.label(Names.OTHER);
    }
    if (kind == Span.Kind.SERVER && carrier != null) {
      carrier.served(call);
    }
  }

  @Override
  protected boolean needsEveryEnd() {
    return carrier != null || !known.isAlways();
  }

  /**
   * Whether the call would have been sampled but for {@code traces_per_second}. The trace id
   * decides, so a server agrees with a client whose cap held the trace back.
   */
  @Override
  protected boolean exportsFailure(Call call) {
    return newTraces != null && Ids.isSampled(call.context().traceIdLow(), shareOf(call));
  }

  /**
   * Returns the name that {@code _OTHER} replaced as the call ended, or null if it kept its name.
   */
  private static @Nullable String originalName(Call call) {
    Object attached = call.attachment();
    return attached instanceof String ? (String) attached : null;
  }

  private double shareOf(Call call) {
    return varyingName == null ? fixedShare : sampler.shareOf(spanName(call));
  }

  @Override
  protected Span.Kind kind() {
    return kind;
  }

  @Override
  protected String spanName(Call call) {
    String label = call.label();
    return label != null ? label : fixedName;
  }

  /** Spares filling in one template twice, and keeps an unknown name out of the series. */
  @Override
  protected @Nullable Object attribute(int index, Call call) {
    boolean takesName = isNamesTemplate[index] || (isLikeName[index] && originalName(call) != null);
    String name = takesName ? call.label() : null;
    return name != null ? name : super.attribute(index, call);
  }

  @Override
  protected Attributes details(Call call) {
    Attributes details = super.details(call);
    String originalName = originalName(call);
    if (originalName != null) {
      details = details.with(Attributes.of(ORIGINAL_NAME, originalName));
    }
    return carrier == null ? details : details.with(carrier.details(call));
  }
}
