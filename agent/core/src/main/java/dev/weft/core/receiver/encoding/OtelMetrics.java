package dev.weft.core.receiver.encoding;

import dev.weft.api.Metric;
import dev.weft.api.Point;
import dev.weft.core.export.Series;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.Data;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.ExponentialHistogramData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.MetricDataType;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.resources.Resource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Weft's metrics, as the OpenTelemetry exporter reads them. */
final class OtelMetrics {
  private final Origin origin;
  private final MetricStyle style;
  private final AggregationTemporality temporality;

  OtelMetrics(Origin origin, MetricStyle style) {
    this.origin = origin;
    this.style = style;
    temporality = style.delta ? AggregationTemporality.DELTA : AggregationTemporality.CUMULATIVE;
  }

  List<MetricData> convert(List<Series> all) {
    Map<Metric, List<Point>> byMetric = new LinkedHashMap<>();
    for (Series series : all) {
      byMetric.computeIfAbsent(series.metric(), metric -> new ArrayList<>()).add(series.point());
    }
    List<MetricData> converted = new ArrayList<>();
    byMetric.forEach((metric, points) -> converted.add(convert(metric, points)));
    return converted;
  }

  private MetricData convert(Metric metric, List<Point> points) {
    long now = metric.epochNanos();
    if (metric.kind() == Metric.Kind.COUNTER && metric.unit().equals("s")) {
      // Things are counted whole, and time is not.
      return new OtelMetric(
          metric,
          MetricDataType.DOUBLE_SUM,
          SumData.createDoubleSumData(
              true, temporality, each(points, point -> reading(point, now))));
    }
    if (metric.kind() == Metric.Kind.COUNTER) {
      return new OtelMetric(
          metric,
          MetricDataType.LONG_SUM,
          SumData.createLongSumData(true, temporality, each(points, point -> count(point, now))));
    }
    if (metric.kind() == Metric.Kind.GAUGE) {
      return new OtelMetric(
          metric,
          MetricDataType.DOUBLE_GAUGE,
          GaugeData.createDoubleGaugeData(each(points, point -> reading(point, now))));
    }
    if (style.explicit) {
      return new OtelMetric(
          metric,
          MetricDataType.HISTOGRAM,
          HistogramData.create(
              temporality,
              each(
                  points,
                  point ->
                      metric.holdsDurations()
                          ? Histograms.explicit(point, now)
                          : Histograms.explicitAmounts(point, now))));
    }
    return new OtelMetric(
        metric,
        MetricDataType.EXPONENTIAL_HISTOGRAM,
        ExponentialHistogramData.create(
            temporality,
            each(points, point -> Histograms.exponential(point, now, style.maxBuckets))));
  }

  private static LongPointData count(Point point, long now) {
    return LongPointData.create(
        point.startEpochNanos(),
        now,
        OtelValues.attributes(point.attributes()),
        (long) point.value());
  }

  private static DoublePointData reading(Point point, long now) {
    return DoublePointData.create(
        point.startEpochNanos(),
        now,
        OtelValues.attributes(point.attributes()),
        point.value(),
        Collections.emptyList());
  }

  private static <T> List<T> each(List<Point> points, Function<Point, T> conversion) {
    List<T> converted = new ArrayList<>(points.size());
    points.forEach(point -> converted.add(conversion.apply(point)));
    return converted;
  }

  private final class OtelMetric implements MetricData {
    private final Metric metric;
    private final MetricDataType type;
    private final Data<?> data;

    OtelMetric(Metric metric, MetricDataType type, Data<?> data) {
      this.metric = metric;
      this.type = type;
      this.data = data;
    }

    @Override
    public Resource getResource() {
      return origin.resource;
    }

    @Override
    public InstrumentationScopeInfo getInstrumentationScopeInfo() {
      return origin.scope;
    }

    @Override
    public String getName() {
      return metric.name();
    }

    @Override
    public String getDescription() {
      return metric.description();
    }

    @Override
    public String getUnit() {
      return metric.unit();
    }

    @Override
    public MetricDataType getType() {
      return type;
    }

    @Override
    public Data<?> getData() {
      return data;
    }
  }
}
