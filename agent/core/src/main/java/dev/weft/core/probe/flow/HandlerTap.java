package dev.weft.core.probe.flow;

import dev.weft.api.Attributes;
import dev.weft.api.Span;
import dev.weft.api.SpanContext;
import dev.weft.core.metrics.Descriptor;
import dev.weft.core.metrics.Instrument;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Timer;
import dev.weft.core.path.Fields;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.PathReader;
import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;
import dev.weft.core.support.Names;
import dev.weft.core.support.RateLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiving end of a flow: takes the item's ticket, and times its wait and its handling. */
final class HandlerTap extends Tap {
  /** Behind a clog every item is slow, and the first few tell the story. */
  private static final int SLOW_SPANS_PER_SECOND = 200;

  private static final int SLOW_SPANS_AT_ONCE = 50;

  private final FlowProbe probe;
  private final Value item;
  private final Fields attributes;
  private final Fields details;
  private final @Nullable Object[] noSender;
  private final @Nullable Object[] noDestination;
  private final Instrument<Timer> waits;
  private final Instrument<Timer> durations;
  private final Backlog backlog;
  private final long slowNanos;
  private final RateLimit slowSpans;

  HandlerTap(FlowProbe probe, Section to, PostTap post, @Nullable DestinationTap destination) {
    super(probe, "to", Rule.selectors(to, "method"), probe.rule().paths().condition(to));
    this.probe = probe;
    backlog = probe.backlog;
    slowNanos = probe.slowNanos;
    slowSpans = new RateLimit(SLOW_SPANS_PER_SECOND, SLOW_SPANS_AT_ONCE, probe.clock().nanoTime());
    PathReader paths = probe.rule().paths();
    item = to.has("item") ? paths.early(to.scalar("item")) : post.item;
    attributes = paths.fields(to, "attributes");
    details = paths.fields(to, "details");
    readOnEntry(Collections.singleton(item));
    readOnExit(attributes.values());
    readOnExit(details.values());
    List<String> destinationNames =
        destination == null ? Collections.emptyList() : destination.attributes.names();
    noSender = new Object[post.attributes.size()];
    noDestination = new Object[destinationNames.size()];
    List<String> names = new ArrayList<>(post.attributes.names());
    names.addAll(attributes.names());
    names.addAll(destinationNames);
    Collections.addAll(names, Names.ERROR_TYPE, "forwarded");
    waits = probe.instrument(Descriptor.timer("wait", "How long items were queued."), names);
    durations =
        probe.instrument(Descriptor.timer("duration", "How long items took to handle."), names);
  }

  @Override
  public Site newSite(WovenMethod method) {
    return new Site(this, method) {
      @Override
      protected boolean enter(Call call) {
        return begin(call);
      }

      @Override
      protected void exit(Call call, long endNanos) {
        Handling handling = (Handling) call.attachment();
        if (handling != null) {
          finish(call, handling, endNanos);
        }
      }
    };
  }

  @Override
  protected long stuckNanos() {
    return probe.stuckNanos;
  }

  long handlings() {
    return durations.samples();
  }

  private boolean begin(Call call) {
    Object handled = item.object(call);
    // Taken even when the condition turns it away, or it would stay in the backlog.
    Ticket ticket = handled == null ? null : backlog.take(handled);
    if (handled == null
        || !condition().holds(call)
        || (ticket == null && Handling.around(call, handled, probe) != null)) {
      return false;
    }
    call.attach(new Handling(probe, handled, ticket));
    if (ticket != null && ticket.context != null) {
      call.beginSpanUnder(ticket.context, 0);
    }
    return true;
  }

  private void finish(Call call, Handling handling, long endNanos) {
    Ticket ticket = handling.ticket;
    Outcome outcome = outcomeOf(call, handling);
    long handledNanos = endNanos - call.startNanos();
    long waitedNanos = ticket == null ? 0 : Math.max(0, call.startNanos() - ticket.postedNanos);
    boolean slow =
        waitedNanos + handledNanos > slowNanos && (call.isSampled() || maySpendSlowSpan(endNanos));
    if (slow || call.isSampled()) {
      export(call, ticket, outcome, waitedNanos, endNanos, slow);
    }
    outcome.duration.record(handledNanos, call.writer());
    if (outcome.wait != null) {
      outcome.wait.record(waitedNanos, call.writer());
    }
  }

  private Outcome outcomeOf(Call call, Handling handling) {
    Route route = handling.ticket == null ? null : handling.ticket.route;
    @Nullable Object[] handler = attributes.readAll(call);
    Throwable error = call.error();
    String errorType = error == null ? null : error.getClass().getName();
    Outcome last = route == null ? null : route.outcome;
    return last != null && last.fits(handler, handling, errorType)
        ? last
        : lookUp(route, handler, handling, errorType, call.writer().key());
  }

  private Outcome lookUp(
      @Nullable Route route,
      @Nullable Object[] handler,
      Handling handling,
      @Nullable String errorType,
      Key key) {
    key.addAll(route == null ? noSender : route.values)
        .addAll(handler)
        .addAll(handling.destination != null ? handling.destination : noDestination)
        .add(errorType)
        .add(handling.isForwarded() ? true : null);
    boolean overflows = route != null && route.isOverflow;
    Timer duration = overflows ? durations.overflow(key) : durations.series(key);
    Timer wait = route == null ? null : overflows ? waits.overflow(key) : waits.series(key);
    boolean shared = durations.isOverflow(duration) || (wait != null && waits.isOverflow(wait));
    Attributes identity = probe.reporter().identity();
    Attributes ofSpans =
        shared ? durations.attributesOf(key).with(identity) : duration.attributesWith(identity);
    Outcome outcome = new Outcome(handler, handling, errorType, duration, wait, ofSpans);
    if (route != null && !shared) {
      route.outcome = outcome;
    }
    return outcome;
  }

  private void export(
      Call call,
      @Nullable Ticket ticket,
      Outcome outcome,
      long waitedNanos,
      long endNanos,
      boolean slow) {
    Attributes.Builder all = outcome.spanAttributes.toBuilder();
    if (ticket != null) {
      ticket.describeIn(all).put("weft.wait", (double) waitedNanos / 1e9);
    }
    all.putAll(details.attributes(call)).put(Names.SLOW, slow ? true : null);
    String name = ticket == null ? probe.rule().name() : ticket.route.name;
    boolean failed = call.error() != null;
    SpanContext span =
        probe.reporter().span(call, name, Span.Kind.CONSUMER, endNanos, all.build(), failed);
    if (slow) {
      long handledNanos = endNanos - call.startNanos();
      Timer longer =
          outcome.wait != null && waitedNanos > handledNanos ? outcome.wait : outcome.duration;
      probe.reporter().slow(longer, Math.max(waitedNanos, handledNanos), span);
    }
  }

  private boolean maySpendSlowSpan(long now) {
    boolean may = slowSpans.admits(now);
    if (!may) {
      probe.health().dropped("slow items with no span: too many at once");
    }
    return may;
  }
}
