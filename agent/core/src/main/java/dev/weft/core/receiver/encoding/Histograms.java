package dev.weft.core.receiver.encoding;

import dev.weft.api.Distribution;
import dev.weft.api.Exemplar;
import dev.weft.api.Point;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.sdk.common.internal.PrimitiveLongList;
import io.opentelemetry.sdk.metrics.data.DoubleExemplarData;
import io.opentelemetry.sdk.metrics.data.ExponentialHistogramBuckets;
import io.opentelemetry.sdk.metrics.data.ExponentialHistogramPointData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.internal.data.ImmutableHistogramPointData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Distributions as OTLP histograms. Buckets are only ever merged whole, so every bound holds. */
final class Histograms {
  /** Fixed bounds are the powers of two from about a microsecond to about 18 hours. */
  private static final int LOWEST_POWER = -20;

  private static final int HIGHEST_POWER = 16;

  /** For bytes and counted things, they are those from 1 to about a trillion. */
  private static final int HIGHEST_POWER_OF_AMOUNTS = 40;

  private static final int ZERO = Distribution.bucketIndex(0);

  private Histograms() {}

  /** At the finest scale at which the buckets in use span no more than {@code maxBuckets}. */
  static ExponentialHistogramPointData exponential(Point point, long now, int maxBuckets) {
    Distribution distribution = point.distribution();
    Distribution.Buckets cursor = distribution.buckets();
    boolean any = cursor.next();
    long zeros = any && cursor.index() == ZERO ? cursor.count() : 0;
    boolean anyPositive = zeros > 0 ? cursor.next() : any;
    int lowest = anyPositive ? cursor.index() : 0;
    int highest = lowest;
    while (cursor.next()) {
      highest = cursor.index();
    }
    int shift = 0;
    while ((highest >> shift) - (lowest >> shift) >= maxBuckets) {
      shift++;
    }
    int offset = lowest >> shift;
    long[] counts = new long[anyPositive ? (highest >> shift) - offset + 1 : 0];
    for (Distribution.Buckets bucket = distribution.buckets(); bucket.next(); ) {
      if (bucket.index() != ZERO) {
        counts[(bucket.index() >> shift) - offset] += bucket.count();
      }
    }
    int scale = Distribution.SCALE - shift;
    return ExponentialHistogramPointData.create(
        scale,
        distribution.sum(),
        zeros,
        any,
        distribution.min(),
        any,
        distribution.max(),
        ExponentialHistogramBuckets.create(scale, offset, PrimitiveLongList.wrap(counts)),
        ExponentialHistogramBuckets.create(scale, 0, Collections.emptyList()),
        point.startEpochNanos(),
        now,
        OtelValues.attributes(point.attributes()),
        exemplars(point));
  }

  static HistogramPointData explicit(Point point, long now) {
    return explicit(point, now, LOWEST_POWER, HIGHEST_POWER);
  }

  static HistogramPointData explicitAmounts(Point point, long now) {
    return explicit(point, now, 0, HIGHEST_POWER_OF_AMOUNTS);
  }

  private static HistogramPointData explicit(Point point, long now, int lowest, int highest) {
    Distribution distribution = point.distribution();
    List<Double> bounds = new ArrayList<>();
    for (int power = lowest; power <= highest; power++) {
      bounds.add(Math.scalb(1.0, power));
    }
    long[] counts = new long[bounds.size() + 1];
    for (Distribution.Buckets bucket = distribution.buckets(); bucket.next(); ) {
      int upperPower = (bucket.index() >> Distribution.SCALE) + 1;
      counts[Math.max(0, Math.min(bounds.size(), upperPower - lowest))] += bucket.count();
    }
    boolean any = distribution.count() > 0;
    return ImmutableHistogramPointData.create(
        point.startEpochNanos(),
        now,
        OtelValues.attributes(point.attributes()),
        distribution.sum(),
        any,
        distribution.min(),
        any,
        distribution.max(),
        bounds,
        PrimitiveLongList.wrap(counts),
        exemplars(point));
  }

  private static List<DoubleExemplarData> exemplars(Point point) {
    Exemplar exemplar = point.exemplar();
    if (exemplar == null) {
      return Collections.emptyList();
    }
    return Collections.singletonList(
        DoubleExemplarData.create(
            Attributes.empty(),
            exemplar.epochNanos(),
            OtelValues.context(exemplar.span()),
            exemplar.seconds()));
  }
}
