package dev.weft.core.export;

import static dev.weft.core.export.Samples.span;
import static dev.weft.testing.Fork.patiently;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Span;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ItemLaneTest {
  @Test
  @Timeout(value = 1, unit = MINUTES)
  void fullBatchWakesAWorkerThatWouldSleepForEver() throws InterruptedException {
    AtomicReference<ItemLane<Span>> lane = new AtomicReference<>();
    long beforeAnyLingerEnds = System.nanoTime();
    Thread worker =
        new Thread(
            () -> {
              while (lane.get().ripensIn(beforeAnyLingerEnds) > 0) {
                LockSupport.park();
              }
            });
    lane.set(ItemLane.ofSpans(8 << 20, Linger.SHORTEST_NANOS, worker));
    worker.setDaemon(true);
    worker.start();
    patiently().until(() -> worker.getState() == Thread.State.WAITING);

    IntStream.range(0, 512).forEach(i -> lane.get().offer(span("one")));

    worker.join();
    assertThat(lane.get().prepare()).isEqualTo(512);
  }

  @Test
  @Timeout(value = 1, unit = MINUTES)
  void emptyLaneSetsNoTimerAndItsFirstItemWakesTheWorker() throws InterruptedException {
    AtomicReference<ItemLane<Span>> lane = new AtomicReference<>();
    long now = System.nanoTime();
    Thread worker =
        new Thread(
            () -> {
              while (lane.get().ripensIn(now) == Long.MAX_VALUE) {
                LockSupport.park();
              }
            });
    lane.set(ItemLane.ofSpans(8 << 20, Linger.SHORTEST_NANOS, worker));
    worker.setDaemon(true);
    worker.start();
    patiently().until(() -> worker.getState() == Thread.State.WAITING);

    lane.get().offer(span("one"));

    worker.join();
    assertThat(lane.get().ripensIn(now)).isEqualTo(Linger.SHORTEST_NANOS);
  }
}
