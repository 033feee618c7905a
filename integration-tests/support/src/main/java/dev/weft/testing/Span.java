package dev.weft.testing;

import io.opentelemetry.proto.trace.v1.SpanFlags;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An exported span. Ids are hex; that of a missing parent is empty. */
public record Span(
    Map<String, Object> resource,
    Map<String, Object> attributes,
    io.opentelemetry.proto.trace.v1.Span proto)
    implements Attributed {

  public record Event(String name, Instant time, Map<String, Object> attributes) {}

  public record Link(String traceId, String spanId) {}

  public String name() {
    return proto.getName();
  }

  /** As in a rule: internal, client, server, producer or consumer. */
  public String kind() {
    return proto.getKind().name().replace("SPAN_KIND_", "").toLowerCase(Locale.ROOT);
  }

  public String traceId() {
    return Otlp.hex(proto.getTraceId());
  }

  public String spanId() {
    return Otlp.hex(proto.getSpanId());
  }

  public String parentId() {
    return Otlp.hex(proto.getParentSpanId());
  }

  public boolean hasRemoteParent() {
    return (proto.getFlags() & SpanFlags.SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK_VALUE) != 0;
  }

  public boolean isChildOf(Span parent) {
    return traceId().equals(parent.traceId()) && parentId().equals(parent.spanId());
  }

  public boolean failed() {
    return proto.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR;
  }

  public Instant start() {
    return Otlp.time(proto.getStartTimeUnixNano());
  }

  public Instant end() {
    return Otlp.time(proto.getEndTimeUnixNano());
  }

  public Duration duration() {
    return Duration.between(start(), end());
  }

  public List<Event> events() {
    return proto.getEventsList().stream()
        .map(
            e ->
                new Event(
                    e.getName(), Otlp.time(e.getTimeUnixNano()), Otlp.map(e.getAttributesList())))
        .toList();
  }

  public List<Link> links() {
    return proto.getLinksList().stream()
        .map(link -> new Link(Otlp.hex(link.getTraceId()), Otlp.hex(link.getSpanId())))
        .toList();
  }

  @Override
  public String toString() {
    return "%s %s/%s<%s %s".formatted(name(), traceId(), spanId(), parentId(), attributes);
  }
}
