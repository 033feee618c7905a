package dev.weft.core.export;

import dev.weft.api.Attributes;
import dev.weft.api.LogRecord;
import dev.weft.api.Span;
import dev.weft.api.SpanEvent;
import java.util.List;
import java.util.Map;

/** Estimates the bytes that a waiting item keeps alive. It errs high for shared attributes. */
final class RetainedSizes {
  private static final int ITEM = 112;
  private static final int PART = 48;
  private static final int VALUE = 24;

  private RetainedSizes() {}

  static long of(Span span) {
    long weight = ITEM + span.name().length() + of(span.attributes());
    String state = span.context().traceState();
    weight += state == null ? 0 : state.length();
    List<SpanEvent> events = span.events();
    for (int i = 0; i < events.size(); i++) {
      weight += PART + of(events.get(i).attributes());
    }
    return weight + (long) PART * span.links().size();
  }

  static long of(LogRecord record) {
    return ITEM + of(record.attributes()) + ofBody(record.body());
  }

  private static long of(Attributes attributes) {
    long weight = 0;
    for (int i = 0; i < attributes.size(); i++) {
      weight += ofScalar(attributes.value(i));
    }
    return weight;
  }

  private static long ofBody(Object body) {
    if (body instanceof Map) {
      return ofAll(((Map<?, ?>) body).values());
    }
    return body instanceof List ? ofAll((List<?>) body) : ofScalar(body);
  }

  private static long ofAll(Iterable<?> bodies) {
    long weight = PART;
    for (Object body : bodies) {
      weight += VALUE + ofBody(body);
    }
    return weight;
  }

  private static int ofScalar(Object value) {
    return VALUE + (value instanceof String ? ((String) value).length() : 0);
  }
}
