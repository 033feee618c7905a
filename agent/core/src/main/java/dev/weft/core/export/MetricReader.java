package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.api.Metric;
import dev.weft.core.support.Heap;
import dev.weft.core.support.Ticker;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Reads the metrics, one reading at a time, and pushes them at each interval. Any reading may be
 * the last to hold a series, so one that was only scraped is pushed after all if it turns out so.
 */
final class MetricReader extends Ticker {
  private static final long HURRIED_INTERVAL_NANOS = SECONDS.toNanos(1);

  private final Supplier<List<Metric>> source;
  private final Exports exports;

  private volatile long intervalNanos;
  private volatile long pushedAt = System.nanoTime();
  private List<Metric> last = Collections.emptyList();
  private boolean lastWasPushed = true;
  private boolean failing;

  MetricReader(Supplier<List<Metric>> source, Exports exports) {
    super("metrics");
    this.source = source;
    this.exports = exports;
  }

  void pushEvery(long intervalNanos) {
    this.intervalNanos = intervalNanos;
    start();
    wake();
  }

  /**
   * Pushes soon, and then at least each second. The first push waits a moment, so that a JVM which
   * is about to close sends its metrics only once.
   */
  void hurry() {
    long interval = Math.min(intervalNanos, HURRIED_INTERVAL_NANOS);
    pushedAt = System.nanoTime() - interval + Linger.HURRIED_NANOS;
    intervalNanos = interval;
    wake();
  }

  @Override
  protected long restNanos() {
    return intervalNanos - (System.nanoTime() - pushedAt);
  }

  @Override
  protected void tick() {
    if (restNanos() <= 0) {
      pushedAt = System.nanoTime();
      push();
    }
  }

  /** Returns false when the source failed, in which case an earlier reading was pushed. */
  synchronized boolean push() {
    exports.offerMetrics(read());
    lastWasPushed = true;
    return !failing;
  }

  /** When the source fails, the last reading stands, so that receivers are still fed and closed. */
  synchronized List<Metric> read() {
    List<Metric> reading;
    try {
      reading = source.get();
      failing = false;
    } catch (RuntimeException | Error e) {
      complain(e);
      return last;
    }
    if (!lastWasPushed && !MetricReadings.supersedes(reading, last)) {
      exports.offerMetrics(last);
    }
    last = reading;
    lastWasPushed = false;
    return reading;
  }

  private void complain(Throwable cause) {
    Heap.note(cause);
    boolean isNews = !failing && !(cause instanceof OutOfMemoryError);
    failing = true;
    if (isNews) {
      exports.log.accept("the metrics could not be read: " + cause);
    }
  }
}
