package dev.weft.cli.recording;

import dev.weft.api.Attributes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Parses one line of OTLP JSON into entries. Fields may come in any order. */
final class OtlpLine {
  private static final int STATUS_ERROR = 2;

  private final JsonCursor json;
  private final Function<Attributes, Jvm> jvms;
  private final List<Entry> entries = new ArrayList<>();
  private Attributes resource = Attributes.EMPTY;
  private String metricName = "";
  private String metricUnit = "";

  private OtlpLine(JsonCursor json, Function<Attributes, Jvm> jvms) {
    this.json = json;
    this.jvms = jvms;
  }

  static List<Entry> parse(JsonCursor json, Function<Attributes, Jvm> jvms) throws IOException {
    OtlpLine line = new OtlpLine(json, jvms);
    json.fields(line::envelopeField);
    return line.entries;
  }

  private void envelopeField(String field) throws IOException {
    switch (field) {
      case "resourceMetrics":
      case "resourceSpans":
      case "resourceLogs":
        json.elements(this::entriesOfOneJvm);
        break;
      case "resource":
        json.field("attributes", () -> resource = json.attributes());
        break;
      case "scopeMetrics":
      case "scopeSpans":
      case "scopeLogs":
        json.elements(() -> json.fields(this::envelopeField));
        break;
      case "metrics":
        json.elements(this::metric);
        break;
      case "spans":
        json.elements(this::span);
        break;
      case "logRecords":
        json.elements(() -> entries.add(log()));
        break;
      default:
        break;
    }
  }

  private void entriesOfOneJvm() throws IOException {
    int first = entries.size();
    resource = Attributes.EMPTY;
    json.fields(this::envelopeField);
    Jvm jvm = jvms.apply(resource);
    entries.subList(first, entries.size()).forEach(entry -> entry.jvm = jvm);
  }

  private void metric() throws IOException {
    int first = entries.size();
    metricUnit = "";
    json.fields(this::metricField);
    for (Entry entry : entries.subList(first, entries.size())) {
      entry.name = metricName;
      ((PointEntry) entry).unit = metricUnit;
    }
  }

  private void metricField(String field) throws IOException {
    switch (field) {
      case "name":
        metricName = json.sharedText();
        break;
      case "unit":
        metricUnit = json.sharedText();
        break;
      case "gauge":
        points(Series.Kind.GAUGE);
        break;
      case "sum":
        points(Series.Kind.COUNTER);
        break;
      case "exponentialHistogram":
        points(Series.Kind.HISTOGRAM);
        break;
      default:
        break;
    }
  }

  private void points(Series.Kind kind) throws IOException {
    json.field("dataPoints", () -> json.elements(() -> point(kind)));
  }

  private void point(Series.Kind kind) throws IOException {
    PointEntry point = new PointEntry();
    HistogramFields histogram = new HistogramFields(json);
    json.fields(
        field -> {
          if (field.equals("asInt") || field.equals("asDouble")) {
            point.value = json.number();
          } else if (!commonField(point, field)) {
            histogram.read(field);
          }
        });
    point.kind = kind;
    if (kind == Series.Kind.HISTOGRAM) {
      point.distribution = histogram.toDistribution();
    }
    entries.add(point);
  }

  private void span() throws IOException {
    SpanEntry span = new SpanEntry();
    json.fields(field -> spanField(span, field));
    entries.add(span);
  }

  private void spanField(SpanEntry span, String field) throws IOException {
    switch (field) {
      case "traceId":
        span.traceId = json.sharedText().toLowerCase(Locale.ROOT);
        break;
      case "spanId":
        span.id = json.text().toLowerCase(Locale.ROOT);
        break;
      case "parentSpanId":
        span.parentId = json.text().toLowerCase(Locale.ROOT);
        break;
      case "kind":
        span.kind = (int) json.integer();
        break;
      case "status":
        json.field("code", () -> span.failed = json.integer() == STATUS_ERROR);
        break;
      case "events":
        List<LogEntry> events = new ArrayList<>();
        json.elements(() -> events.add(log()));
        span.events = events;
        break;
      default:
        commonField(span, field);
    }
  }

  private LogEntry log() throws IOException {
    LogEntry log = new LogEntry();
    json.fields(
        field -> {
          if (field.equals("body")) {
            Object body = json.anyValue();
            log.body = body == null ? "" : body;
          } else if (field.equals("traceId")) {
            log.traceId = json.sharedText().toLowerCase(Locale.ROOT);
          } else {
            commonField(log, field);
          }
        });
    return log;
  }

  private boolean commonField(Entry entry, String field) throws IOException {
    switch (field) {
      case "name":
      case "eventName":
        entry.name = json.sharedText();
        return true;
      case "attributes":
        entry.attributes = json.attributes();
        return true;
      case "startTimeUnixNano":
        entry.start = json.integer();
        return true;
      case "timeUnixNano":
      case "endTimeUnixNano":
        entry.time = json.integer();
        return true;
      default:
        return false;
    }
  }
}
