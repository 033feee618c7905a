package dev.weft.core.metrics;

import dev.weft.api.Distribution;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.PackedHistogram;
import org.jspecify.annotations.Nullable;

/**
 * Samples that have not been read yet, for one thread at a time.
 *
 * <p>Memory follows use. Samples gather in an array of up to 4 KB, which the reader empties. A
 * buffer that outgrows it is busy. A fixed number of those per JVM count each sample straight into
 * a flat array of buckets, which grows with their longest sample to at most 41 KB. The others fold
 * their buffer into a packed HdrHistogram of the same buckets.
 */
class SampleBuffer {
  static final long MAX_NANOS = 86_400_000_000_000L;
  static final int BUSY_SAMPLES = 512;

  private static final int FIRST_BUFFER = 8;
  private static final int SIGNIFICANT_DIGITS = 2;

  /** For two digits, HdrHistogram cuts each doubling into 2^7 buckets. */
  private static final int BUCKET_BITS = 7;

  private static final long[] NOT_FLAT = {};
  private static final AtomicInteger FLAT_ARRAYS_LEFT = new AtomicInteger(512);

  // The JVM keeps fields of one size in order, so these keep other objects off the next ones' line.
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long before1, before2, before3, before4, before5, before6;

  // Of the samples that are in buckets.
  private double sum;
  private long min = MAX_NANOS;
  private long max;

  private long[] flat = NOT_FLAT;
  private @Nullable PackedHistogram packed;
  private long[] buffer = new long[FIRST_BUFFER];
  private int buffered;

  final void add(long nanos) {
    int bucket = bucketOf(nanos);
    long[] counts = flat;
    if (bucket < counts.length) {
      counts[bucket]++;
      addToTotals(nanos);
    } else {
      addSlowly(nanos);
    }
  }

  /**
   * Moves everything out, divided by the scale and added to some earlier samples, and keeps a flat
   * array only if it was busy. When the heap runs out, nothing has changed.
   */
  final Distribution takeAll(Distribution earlier, double scale) {
    Distribution.Builder total = Distribution.builder().addAll(earlier);
    for (int i = 0; i < buffered; i++) {
      total.add((double) buffer[i] / scale);
    }
    boolean busy = min <= max && copyBucketsTo(total, scale) >= BUSY_SAMPLES;
    Distribution all = total.build();
    if (buffer.length > FIRST_BUFFER && buffered < buffer.length / 4) {
      buffer = new long[FIRST_BUFFER];
    }
    if (busy) {
      Arrays.fill(flat, 0);
    } else {
      releaseFlatArray();
    }
    packed = null;
    buffered = 0;
    sum = 0;
    min = MAX_NANOS;
    max = 0;
    return all;
  }

  final boolean isFlat() {
    return flat.length > 0;
  }

  final void releaseFlatArray() {
    if (isFlat()) {
      flat = NOT_FLAT;
      FLAT_ARRAYS_LEFT.incrementAndGet();
    }
  }

  private void addToTotals(long nanos) {
    sum += (double) nanos;
    if (nanos < min) {
      min = nanos;
    }
    if (nanos > max) {
      max = nanos;
    }
  }

  private void addSlowly(long nanos) {
    if (buffered == BUSY_SAMPLES) {
      fold();
    } else if (buffered == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * buffered);
    }
    if (isFlat()) {
      flat = Arrays.copyOf(flat, Math.max(flat.length, lengthFor(nanos)));
      add(nanos);
    } else {
      buffer[buffered++] = nanos;
    }
  }

  private void fold() {
    if (packed == null && takeFlatArray()) {
      foldIntoFlatArray();
      return;
    } else if (packed == null) {
      packed = new PackedHistogram(1, MAX_NANOS, SIGNIFICANT_DIGITS);
    }
    for (; buffered > 0; buffered--) {
      packed.recordValue(buffer[buffered - 1]);
      addToTotals(buffer[buffered - 1]);
    }
  }

  private void foldIntoFlatArray() {
    long longest = 0;
    for (long sample : buffer) {
      longest = Math.max(longest, sample);
    }
    flat = new long[lengthFor(longest)];
    for (; buffered > 0; buffered--) {
      add(buffer[buffered - 1]);
    }
  }

  /** Returns how many samples the buckets hold. */
  private long copyBucketsTo(Distribution.Builder total, double scale) {
    double lowest = (double) min / scale;
    double highest = (double) max / scale;
    // The two extremes are known exactly, so they go to their own buckets, and bound the rest.
    total.addTotals(sum / scale, lowest, highest);
    long samples = 0;
    int first = bucketOf(min);
    int last = bucketOf(max);
    for (int bucket = first; bucket <= last; bucket++) {
      long count = countIn(bucket);
      samples += count;
      if (bucket == first) {
        total.addBucket(Distribution.bucketIndex(lowest), 1);
        count--;
      }
      if (bucket == last && count > 0) {
        total.addBucket(Distribution.bucketIndex(highest), 1);
        count--;
      }
      if (count > 0) {
        double middle = (double) (lowestIn(bucket) + lowestIn(bucket + 1) - 1) / 2 / scale;
        total.addBucket(
            Distribution.bucketIndex(Math.max(lowest, Math.min(highest, middle))), count);
      }
    }
    if (packed != null && samples < packed.getTotalCount()) {
      // A packed histogram loses buckets if the heap runs out while it grows. The count survives.
      double mean = sum / scale / (double) packed.getTotalCount();
      total.addBucket(Distribution.bucketIndex(mean), packed.getTotalCount() - samples);
    }
    return samples;
  }

  private long countIn(int bucket) {
    return packed != null ? packed.getCountAtValue(lowestIn(bucket)) : flat[bucket];
  }

  /**
   * Returns a length that reaches the next power of two above this sample, so that the array seldom
   * grows.
   */
  private static int lengthFor(long nanos) {
    return ((bucketOf(nanos) >> BUCKET_BITS) + 1) << BUCKET_BITS;
  }

  private static int bucketOf(long nanos) {
    int shift = Long.SIZE - 1 - BUCKET_BITS - Long.numberOfLeadingZeros(nanos | 1 << BUCKET_BITS);
    return (shift << BUCKET_BITS) + (int) (nanos >>> shift);
  }

  private static long lowestIn(int bucket) {
    int shift = Math.max(0, (bucket >> BUCKET_BITS) - 1);
    return (long) (bucket - (shift << BUCKET_BITS)) << shift;
  }

  private static boolean takeFlatArray() {
    int left = FLAT_ARRAYS_LEFT.get();
    return left > 0 && FLAT_ARRAYS_LEFT.compareAndSet(left, left - 1);
  }
}
