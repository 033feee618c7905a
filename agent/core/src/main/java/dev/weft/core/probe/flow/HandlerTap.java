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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The receiving end of a flow: takes the item's ticket, and times its wait and its handling. */
final class HandlerTap extends Tap {
  /** Behind a clog every item is slow, and the first few tell the story. */
  private static final int SLOW_SPANS_PER_TICK = 50;

  private final FlowProbe probe;
  private final Value item;
  private final Fields attributes;
  private final Fields details;
  private final @Nullable Object[] noSender;
  private final @Nullable Object[] noDestination;
  private final Instrument<Timer> waits;
  private final Instrument<Timer> durations;
  private final AtomicInteger slowSpansLeft = new AtomicInteger(SLOW_SPANS_PER_TICK);

  HandlerTap(FlowProbe probe, Section to, PostTap post, @Nullable DestinationTap destination) {
    super(probe, "to", Rule.selectors(to, "method"), probe.rule().paths().condition(to));
    this.probe = probe;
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

  void allowMoreSlowSpans() {
    slowSpansLeft.set(SLOW_SPANS_PER_TICK);
  }

  private boolean begin(Call call) {
    Object handled = item.object(call);
    // Taken even when the condition turns it away, or it would stay in the backlog.
    Ticket ticket = handled == null ? null : probe.backlog.take(handled);
    if (handled == null
        || !condition().holds(call)
        || (ticket == null && Handling.around(call, handled, probe) != null)) {
      return false;
    }
    probe.countCall();
    call.attach(new Handling(probe, handled, ticket));
    if (ticket != null && ticket.context != null) {
      call.beginSpanUnder(ticket.context, 0);
    }
    return true;
  }

  private void finish(Call call, Handling handling, long endNanos) {
    Ticket ticket = handling.ticket;
    @Nullable Object[] sender = ticket == null ? noSender : ticket.route.values;
    Throwable error = call.error();
    Key key =
        call.writer()
            .key()
            .addAll(sender)
            .addAll(attributes, call)
            .addAll(handling.destination != null ? handling.destination : noDestination)
            .add(error == null ? null : error.getClass().getName())
            .add(handling.isForwarded() ? true : null);
    Timer duration;
    Timer wait;
    if (ticket == null) {
      duration = durations.series(key);
      wait = null;
    } else if (ticket.route.isOverflow) {
      duration = durations.overflow(key);
      wait = waits.overflow(key);
    } else {
      duration = ticket.route.durations.in(durations, key);
      wait = ticket.route.waits.in(waits, key);
    }
    long handledNanos = endNanos - call.startNanos();
    long waitedNanos = ticket == null ? 0 : Math.max(0, call.startNanos() - ticket.postedNanos);
    boolean slow =
        waitedNanos + handledNanos > probe.slowNanos && (call.isSampled() || maySpendSlowSpan());
    if (slow || call.isSampled()) {
      Attributes.Builder all =
          durations.attributesOf(key).toBuilder().putAll(probe.reporter().identity());
      if (ticket != null) {
        all.putAll(ticket.describe()).put("weft.wait", (double) waitedNanos / 1e9);
      }
      all.putAll(details.attributes(call)).put(Names.SLOW, slow ? true : null);
      String name = ticket == null ? probe.rule().name() : ticket.route.name;
      SpanContext span =
          probe
              .reporter()
              .span(call, name, Span.Kind.CONSUMER, endNanos, all.build(), error != null);
      if (slow) {
        boolean mostlyWaited = wait != null && waitedNanos > handledNanos;
        probe
            .reporter()
            .slow(
                wait != null && mostlyWaited ? wait : duration,
                Math.max(waitedNanos, handledNanos),
                span);
      }
    }
    duration.record(handledNanos, call.writer());
    if (wait != null) {
      wait.record(waitedNanos, call.writer());
    }
  }

  private boolean maySpendSlowSpan() {
    boolean may = slowSpansLeft.decrementAndGet() >= 0;
    if (!may) {
      probe.health().dropped("slow items with no span: too many at once");
    }
    return may;
  }
}
