package dev.weft.core.export;

import dev.weft.api.Metric;
import dev.weft.api.Point;
import dev.weft.api.Receiver;
import dev.weft.api.Signal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The readings that wait for a receiver: the newest, and before it at most one that holds the last
 * totals of series that have ended. Totals are cumulative, so a superseded reading is no loss.
 */
final class MetricLane extends Lane {
  private static final int MOST_ENDED_SERIES = 20_000;

  private final ReceiverMetrics receiverMetrics;

  private @Nullable Reading ended;
  private @Nullable Reading newest;
  private @Nullable Reading prepared;
  private volatile List<Metric> batch = Collections.emptyList();

  MetricLane(ReceiverMetrics receiverMetrics) {
    super(Signal.METRICS);
    this.receiverMetrics = receiverMetrics;
  }

  synchronized void offer(List<Metric> snapshot) {
    if (!isWanted()) {
      return;
    }
    if (newest != null && !Snapshots.supersedes(snapshot, newest.metrics)) {
      ended = ended == null ? newest : join(newest, ended);
    }
    newest = new Reading(snapshot);
  }

  private Reading join(Reading newer, Reading older) {
    List<Point> lost = new ArrayList<>();
    List<Metric> both = Snapshots.union(newer.metrics, older.metrics, MOST_ENDED_SERIES, lost);
    dropped.add(lost.size());
    return new Reading(both);
  }

  @Override
  synchronized long ripensIn(long now) {
    return ended != null || newest != null ? 0 : Long.MAX_VALUE;
  }

  @Override
  int prepare() {
    // Read now, so that the last reading counts the spans sent just before it; and outside the
    // lock, because it looks at every lane.
    List<Metric> own = receiverMetrics.read();
    synchronized (this) {
      prepared = ended != null ? ended : newest;
      if (prepared == null) {
        return 0;
      }
      batch = ReceiverMetrics.join(prepared.metrics, own);
      return Snapshots.points(batch);
    }
  }

  @Override
  void send(Receiver receiver) throws IOException {
    receiver.metrics(batch);
  }

  @Override
  synchronized void settle(long rejected) {
    count(Snapshots.points(batch), rejected);
    ended = ended == prepared ? null : ended;
    newest = newest == prepared ? null : newest;
    prepared = null;
    batch = Collections.emptyList();
  }

  @Override
  synchronized long queued() {
    return (ended == null ? 0L : Snapshots.points(ended.metrics))
        + (newest == null ? 0L : Snapshots.points(newest.metrics));
  }

  @Override
  synchronized void abandon() {
    dropped.add(queued());
    ended = null;
    newest = null;
    prepared = null;
    batch = Collections.emptyList();
  }

  /** Gives each offer an identity, even when the same list is offered twice. */
  private static final class Reading {
    final List<Metric> metrics;

    Reading(List<Metric> metrics) {
      this.metrics = metrics;
    }
  }
}
