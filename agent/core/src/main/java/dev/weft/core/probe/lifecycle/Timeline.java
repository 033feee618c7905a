package dev.weft.core.probe.lifecycle;

import dev.weft.api.Attributes;
import dev.weft.api.LogRecord;
import dev.weft.api.Span;
import dev.weft.api.SpanContext;
import dev.weft.api.SpanEvent;
import dev.weft.core.probe.Probe;
import dev.weft.core.support.Clock;
import dev.weft.core.support.Durations;
import dev.weft.core.support.Names;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spans and records of a rule's things. The caller holds the thing's monitor. */
final class Timeline {
  private static final String STATE = "weft.lifecycle.state";

  private final LifecycleRule rule;
  private final Probe probe;

  Timeline(LifecycleRule rule, Probe probe) {
    this.rule = rule;
    this.probe = probe;
  }

  SpanContext stateEnded(
      Thing thing,
      Stay stay,
      String next,
      @Nullable String event,
      long spanId,
      long now,
      boolean slow) {
    Attributes attributes =
        describe(thing)
            .put(STATE, stay.state)
            .put("weft.lifecycle.next_state", next)
            .put("weft.lifecycle.event", event)
            .put("weft.lifecycle.start_unknown", stay.startKnown ? null : true)
            .put(Names.SLOW, slow ? true : null)
            .build();
    SpanContext context =
        new SpanContext(thing.span.traceIdHigh(), thing.span.traceIdLow(), spanId, true);
    // A slow state of an untraced thing hangs from the nearest span that there will be.
    long parent =
        thing.traced ? thing.span.spanId() : thing.span.sampled() ? thing.parentSpanId : 0;
    List<SpanContext> links = stay.startKnown ? Collections.emptyList() : links(thing);
    probe
        .reporter()
        .span(
            new Span(
                context,
                parent,
                stay.state,
                Span.Kind.INTERNAL,
                Clock.epochNanos(stay.sinceNanos),
                Clock.epochNanos(now),
                attributes,
                false,
                stay.notes(),
                links));
    return context;
  }

  void thingEnded(Thing thing, long now, boolean evicted) {
    Stay last = thing.stay;
    if (!thing.traced || last == null) {
      return;
    }
    boolean failed = !evicted && rule.failedStates.contains(last.state);
    Attributes attributes =
        describe(thing)
            .put("weft.lifecycle.first_state", thing.firstState)
            .put("weft.lifecycle.last_state", last.state)
            .put("weft.lifecycle.evicted", evicted ? true : null)
            .put(Names.ERROR_TYPE, failed ? last.state : null)
            .build();
    probe
        .reporter()
        .span(
            new Span(
                thing.span,
                thing.parentSpanId,
                rule.name + " " + thing.id,
                Span.Kind.INTERNAL,
                Clock.epochNanos(thing.firstSeenNanos),
                Clock.epochNanos(now),
                attributes,
                failed,
                Collections.emptyList(),
                links(thing)));
  }

  /** Also sent at once as a record, since the span will not leave until the wait is over. */
  void note(Thing thing, Stay stay, String text) {
    if (text.equals(stay.lastNote)) {
      return;
    }
    stay.lastNote = text;
    if (!stay.add(new SpanEvent("note", Clock.epochNanos(), Attributes.of("text", text)))) {
      probe.health().dropped("notes left out: too many in one state");
    } else if (thing.traced) {
      probe
          .reporter()
          .log(
              "weft.note",
              LogRecord.Severity.INFO,
              text,
              describe(thing).put(STATE, stay.state).build(),
              thing.span);
    }
  }

  void stuck(Thing thing, Stay stay, long ageNanos) {
    String sentence =
        thing.id
            + " has been in "
            + stay.state
            + " for "
            + Durations.format((double) ageNanos / 1e9)
            + (stay.lastNote == null ? "" : ": " + stay.lastNote);
    probe
        .reporter()
        .stuck(
            sentence,
            ageNanos,
            describe(thing).put(STATE, stay.state).build(),
            thing.traced ? thing.span : null);
  }

  private Attributes.Builder describe(Thing thing) {
    Attributes.Builder described = probe.reporter().identity().toBuilder();
    @Nullable Object[] attributes = thing.attributes;
    if (attributes != null && thing.details != null) {
      described.putAll(rule.attributes.name(attributes)).putAll(rule.details.name(thing.details));
    }
    return described.put("weft.lifecycle.id", thing.id).put("weft.lifecycle.root", thing.root);
  }

  private static List<SpanContext> links(Thing thing) {
    return thing.cause == null ? Collections.emptyList() : Collections.singletonList(thing.cause);
  }
}
