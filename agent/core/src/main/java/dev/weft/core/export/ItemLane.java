package dev.weft.core.export;

import dev.weft.api.LogRecord;
import dev.weft.api.Receiver;
import dev.weft.api.Signal;
import dev.weft.api.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jctools.queues.atomic.MpscAtomicArrayQueue;

/**
 * Spans or log records on their way to a receiver. Never blocks: when full, drops the newcomer and
 * counts it.
 *
 * <p>Half of the buffer is dealt out to the queue's slots in advance, so an item of ordinary size
 * costs one offer. Only what an item weighs beyond that is charged to the other half.
 */
abstract class ItemLane<T> extends Lane {
  private static final int SLOT_BYTES = 256;
  private static final int BATCH_ITEMS = 2048;
  private static final int BATCH_BYTES = 1 << 20;
  private static final int RIPE_ITEMS = 512;

  final Linger linger;
  final BatchProgress progress = new BatchProgress();

  private final MpscAtomicArrayQueue<T> queue;

  private final Thread worker;
  private final long excessLimit;
  private final AtomicLong excess = new AtomicLong();

  private volatile List<T> batch = Collections.emptyList();
  private volatile boolean overflowed;

  private volatile Wake wake = Wake.FOR_ANY_ITEM;

  private ItemLane(Signal signal, long bufferBytes, long longestLingerNanos, Thread worker) {
    super(signal);
    this.worker = worker;
    linger = new Linger(longestLingerNanos, System.nanoTime());
    int slots = Integer.highestOneBit((int) (bufferBytes / 2 / SLOT_BYTES));
    queue = new MpscAtomicArrayQueue<>(slots);
    excessLimit = bufferBytes - (long) slots * SLOT_BYTES;
  }

  static ItemLane<Span> ofSpans(long bufferBytes, long longestLingerNanos, Thread worker) {
    return new ItemLane<Span>(Signal.SPANS, bufferBytes, longestLingerNanos, worker) {
      @Override
      long weigh(Span span) {
        return RetainedSizes.of(span);
      }

      @Override
      void send(Receiver receiver) throws IOException {
        receiver.spans(batch());
      }
    };
  }

  static ItemLane<LogRecord> ofLogs(long bufferBytes, long longestLingerNanos, Thread worker) {
    return new ItemLane<LogRecord>(Signal.LOGS, bufferBytes, longestLingerNanos, worker) {
      @Override
      long weigh(LogRecord record) {
        return RetainedSizes.of(record);
      }

      @Override
      void send(Receiver receiver) throws IOException {
        receiver.logs(batch());
      }
    };
  }

  abstract long weigh(T item);

  final void offer(T item) {
    if (!isWanted()) {
      return;
    }
    long beyond = weigh(item) - SLOT_BYTES;
    if (!(beyond > 0 ? offerHeavy(item, beyond) : queue.offer(item))) {
      dropped.increment();
      if (!overflowed) {
        overflowed = true;
      }
    } else if (wake == Wake.FOR_ANY_ITEM || (wake == Wake.FOR_A_FULL_BATCH && hasFullBatch())) {
      wake = Wake.NOT_AGAIN;
      LockSupport.unpark(worker);
    }
  }

  private boolean hasFullBatch() {
    return queue.size() >= RIPE_ITEMS || excess.get() >= excessLimit / 8;
  }

  private boolean offerHeavy(T item, long beyond) {
    // The limit may be passed by one item, so that a large dump can get through at all.
    if (excess.getAndAdd(beyond) < excessLimit && queue.offer(item)) {
      return true;
    }
    excess.addAndGet(-beyond);
    return false;
  }

  /** Whether anything was dropped for want of room since the last call. */
  final boolean takeOverflow() {
    boolean was = overflowed;
    overflowed = false;
    return was;
  }

  /** The same list on every retry, which lets a receiver remember how far it got. */
  final List<T> batch() {
    return batch;
  }

  @Override
  final synchronized long ripensIn(long now) {
    // Wake is set before the queue is read again, so a new item is seen here or wakes the worker.
    if (batch.isEmpty() && queue.isEmpty() && !linger.expectsMore(now)) {
      wake = Wake.FOR_ANY_ITEM;
      if (queue.isEmpty()) {
        return Long.MAX_VALUE;
      }
    }
    wake = Wake.FOR_A_FULL_BATCH;
    return !batch.isEmpty() || hasFullBatch() ? 0 : linger.remaining(now);
  }

  @Override
  final synchronized int prepare() {
    if (batch.isEmpty() && !queue.isEmpty()) {
      linger.batchLeft(System.nanoTime(), hasFullBatch());
      int most = Math.min(BATCH_ITEMS, queue.size());
      // All memory is taken first, so that running out of it loses no item uncounted.
      List<T> items = new ArrayList<>(most);
      batch = Collections.unmodifiableList(items);
      long bytes = 0;
      while (items.size() < most && bytes < BATCH_BYTES) {
        T item = queue.remove();
        items.add(item);
        bytes += release(item);
      }
    }
    return batch.size();
  }

  private long release(T item) {
    long weight = weigh(item);
    if (weight > SLOT_BYTES) {
      excess.addAndGet(SLOT_BYTES - weight);
    }
    return weight;
  }

  @Override
  final synchronized void settle(long rejected) {
    count(batch.size(), Math.min(rejected, batch.size() - progress.deliveredOf(batch)));
    batch = Collections.emptyList();
  }

  @Override
  final synchronized long queued() {
    return (long) batch.size() + queue.size();
  }

  @Override
  final synchronized void abandon() {
    settle(Long.MAX_VALUE);
    // Only the items that are there now are removed, since producers may not have stopped.
    for (int left = queue.size(); left > 0; left--) {
      release(queue.remove());
      dropped.increment();
    }
  }

  /** When a host thread is to wake the worker. */
  private enum Wake {
    /** The worker sleeps with no time set. */
    FOR_ANY_ITEM,
    /** The worker will wake by itself when the linger ends. */
    FOR_A_FULL_BATCH,
    /** The worker has been woken, and has yet to look. */
    NOT_AGAIN
  }
}
