package dev.weft.core.receiver.encoding;

import dev.weft.api.Attributes;
import dev.weft.api.LogRecord;
import dev.weft.api.Span;
import dev.weft.core.export.Series;
import io.opentelemetry.exporter.internal.marshal.Marshaler;
import io.opentelemetry.exporter.internal.otlp.logs.LogsRequestMarshaler;
import io.opentelemetry.exporter.internal.otlp.metrics.MetricsRequestMarshaler;
import io.opentelemetry.exporter.internal.otlp.traces.TraceRequestMarshaler;
import io.opentelemetry.sdk.logs.data.LogRecordData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes export requests. The exporter's marshalers are not public API, so a golden test holds
 * their output.
 */
public final class OtlpEncoder {
  private final Origin origin;

  /** Null for JSON. */
  private final @Nullable ProtoSpans protoSpans;

  private OtlpEncoder(Attributes resource, boolean json) {
    this.origin = new Origin(resource);
    this.protoSpans = json ? null : new ProtoSpans(origin);
  }

  public static OtlpEncoder protobuf(Attributes resource) {
    return new OtlpEncoder(resource, false);
  }

  /** Each request is one line, with its line feed. */
  public static OtlpEncoder jsonLines(Attributes resource) {
    return new OtlpEncoder(resource, true);
  }

  public byte[] spans(List<Span> spans) throws IOException {
    return protoSpans == null ? marshal(spans) : protoSpans.encode(spans);
  }

  byte[] marshal(List<Span> spans) throws IOException {
    // Spans without details share the attributes of their series.
    IdentityHashMap<Attributes, io.opentelemetry.api.common.Attributes> converted =
        new IdentityHashMap<>();
    List<SpanData> data = new ArrayList<>(spans.size());
    for (Span span : spans) {
      data.add(
          new OtelSpan(
              origin, span, converted.computeIfAbsent(span.attributes(), OtelValues::attributes)));
    }
    return encode(TraceRequestMarshaler.create(data));
  }

  public byte[] logs(List<LogRecord> records) throws IOException {
    List<LogRecordData> data = new ArrayList<>(records.size());
    for (LogRecord record : records) {
      data.add(new OtelLog(origin, record));
    }
    return encode(LogsRequestMarshaler.create(data));
  }

  public byte[] metrics(List<Series> series, MetricStyle style) throws IOException {
    return encode(MetricsRequestMarshaler.create(new OtelMetrics(origin, style).convert(series)));
  }

  private byte[] encode(Marshaler request) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(request.getBinarySerializedSize());
    if (protoSpans == null) {
      request.writeJsonTo(bytes);
      bytes.write('\n');
    } else {
      request.writeBinaryTo(bytes);
    }
    return bytes.toByteArray();
  }
}
