package dev.weft.testing;

import com.google.protobuf.Message;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceRequest;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.logs.v1.ResourceLogs;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What was exported up to one moment, by any number of JVMs, decoded with the official OTLP
 * classes. Totals add up the latest point for each JVM, series and start time.
 */
public final class Telemetry {
  private final List<Message> requests;
  private final LatestPoints<Distribution> histograms = new LatestPoints<>();
  private final LatestPoints<NumberDataPoint> counters = new LatestPoints<>();
  private final LatestPoints<NumberDataPoint> gauges = new LatestPoints<>();
  private final List<Span> spans = new ArrayList<>();
  private final List<LogEntry> logs = new ArrayList<>();

  Telemetry(List<Message> requests) {
    this.requests = requests;
    for (Message request : requests) {
      if (request instanceof ExportMetricsServiceRequest metrics) {
        metrics.getResourceMetricsList().forEach(this::addMetrics);
      } else if (request instanceof ExportTraceServiceRequest traces) {
        traces.getResourceSpansList().forEach(this::addSpans);
      } else if (request instanceof ExportLogsServiceRequest records) {
        records.getResourceLogsList().forEach(this::addLogs);
      }
    }
  }

  /** Reads folders of the {@code file} receiver. One that is not there yet holds nothing. */
  public static Telemetry read(Path... folders) {
    List<Message> requests = new ArrayList<>();
    for (Path file :
        Stream.of(folders).filter(Files::exists).map(Io::walk).flatMap(List::stream).toList()) {
      for (OtlpSignal signal : OtlpSignal.values()) {
        if (file.toString().endsWith("." + signal.word() + ".jsonl")) {
          Fork.wholeLines(file)
              .forEach(line -> requests.add(Otlp.parseJson(line, signal.emptyRequest())));
        }
      }
    }
    return new Telemetry(requests);
  }

  /** Decodes one protobuf request of each signal. */
  public static Telemetry ofRequests(byte[] metrics, byte[] spans, byte[] logs) {
    return Io.unchecked(
        () ->
            new Telemetry(
                List.of(
                    ExportMetricsServiceRequest.parseFrom(metrics),
                    ExportTraceServiceRequest.parseFrom(spans),
                    ExportLogsServiceRequest.parseFrom(logs))));
  }

  public Histogram histogram(String name) {
    return new Histogram(histograms.named(name));
  }

  public Numbers counter(String name) {
    return new Numbers(counters.named(name));
  }

  public Numbers gauge(String name) {
    return new Numbers(gauges.named(name));
  }

  public Set<String> metricNames() {
    Set<String> names = new TreeSet<>(histograms.names());
    names.addAll(counters.names());
    names.addAll(gauges.names());
    return names;
  }

  public Spans spans() {
    return new Spans(spans);
  }

  public Logs logs() {
    return new Logs(logs);
  }

  /** Every export of a metric, as it was sent, for checks of the encoding or of history. */
  public List<Metric> exportsOf(String name) {
    return requests.stream()
        .filter(ExportMetricsServiceRequest.class::isInstance)
        .flatMap(
            request -> ((ExportMetricsServiceRequest) request).getResourceMetricsList().stream())
        .flatMap(Telemetry::metrics)
        .filter(metric -> metric.getName().equals(name))
        .toList();
  }

  @Override
  public String toString() {
    return spans.size() + " spans, " + logs.size() + " log records, metrics " + metricNames();
  }

  private void addMetrics(ResourceMetrics batch) {
    Map<String, Object> resource = Otlp.map(batch.getResource().getAttributesList());
    metrics(batch).forEach(metric -> addMetric(metric, resource));
  }

  private void addMetric(Metric metric, Map<String, Object> resource) {
    for (var point : metric.getExponentialHistogram().getDataPointsList()) {
      var series = series(metric, resource, point.getAttributesList(), Distribution.of(point));
      histograms.add(series, point.getStartTimeUnixNano(), point.getTimeUnixNano());
    }
    for (var point : metric.getHistogram().getDataPointsList()) {
      var series = series(metric, resource, point.getAttributesList(), Distribution.of(point));
      histograms.add(series, point.getStartTimeUnixNano(), point.getTimeUnixNano());
    }
    for (var point : metric.getSum().getDataPointsList()) {
      var series = series(metric, resource, point.getAttributesList(), point);
      counters.add(series, point.getStartTimeUnixNano(), point.getTimeUnixNano());
    }
    for (var point : metric.getGauge().getDataPointsList()) {
      // A gauge's new value replaces its old one, whatever their start times.
      gauges.add(
          series(metric, resource, point.getAttributesList(), point), 0, point.getTimeUnixNano());
    }
  }

  private void addSpans(ResourceSpans batch) {
    Map<String, Object> resource = Otlp.map(batch.getResource().getAttributesList());
    batch.getScopeSpansList().stream()
        .flatMap(scope -> scope.getSpansList().stream())
        .forEach(span -> spans.add(new Span(resource, Otlp.map(span.getAttributesList()), span)));
  }

  private void addLogs(ResourceLogs batch) {
    Map<String, Object> resource = Otlp.map(batch.getResource().getAttributesList());
    batch.getScopeLogsList().stream()
        .flatMap(scope -> scope.getLogRecordsList().stream())
        .forEach(log -> logs.add(new LogEntry(resource, Otlp.map(log.getAttributesList()), log)));
  }

  private static <P> Series<P> series(
      Metric metric, Map<String, Object> resource, List<KeyValue> attributes, P point) {
    return new Series<>(metric.getName(), metric.getUnit(), resource, Otlp.map(attributes), point);
  }

  private static Stream<Metric> metrics(ResourceMetrics batch) {
    return batch.getScopeMetricsList().stream().flatMap(scope -> scope.getMetricsList().stream());
  }
}
