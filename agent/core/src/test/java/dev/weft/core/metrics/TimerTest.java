package dev.weft.core.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weft.api.Attributes;
import dev.weft.api.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TimerTest {
  private static final long DAY = 86_400_000_000_000L;

  @Property(seed = "1", tries = 150)
  void percentilesAreWithinOnePercentOfExactOnes(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 5000) int size,
      @ForAll @IntRange(min = 1, max = 3000) int readEvery) {
    SplittableRandom random = new SplittableRandom(seed);
    double low = random.nextDouble(Math.log(100), Math.log((double) DAY));
    double high = random.nextDouble(low, Math.log((double) DAY));
    long[] samples =
        random.doubles(size, low, high).mapToLong(log -> (long) Math.exp(log)).toArray();
    Timer timer = new Timer(Attributes.EMPTY);
    Writer writer = new Writer();
    for (int i = 0; i < size; i++) {
      timer.record(samples[i], writer);
      if (i % readEvery == 0) {
        timer.read();
      }
    }

    Distribution seen = timer.read().distribution();
    Arrays.sort(samples);
    assertThat(seen.count()).isEqualTo(size);
    assertThat(seen.min()).isEqualTo((double) samples[0] / 1e9);
    assertThat(seen.max()).isEqualTo((double) samples[size - 1] / 1e9);
    assertThat(seen.sum())
        .isCloseTo((double) Arrays.stream(samples).sum() / 1e9, withinPercentage(1e-9));
    for (int permille : new int[] {1, 100, 500, 900, 990, 999}) {
      double exact = (double) samples[(size * permille + 999) / 1000 - 1] / 1e9;
      assertThat(seen.quantile(permille / 1000.0)).isCloseTo(exact, withinPercentage(1));
    }
  }

  @Property(seed = "1", tries = 8)
  void countsAreExactUnderConcurrentWritersAndReadings(
      @ForAll @IntRange(min = 2, max = 80) int threads) throws InterruptedException {
    int each = 400_000 / threads;
    Timer timer = new Timer(Attributes.EMPTY);
    Runnable write =
        () -> {
          Writer writer = new Writer();
          IntStream.rangeClosed(1, each).forEach(nanos -> timer.record(nanos, writer));
        };
    List<Thread> writers = IntStream.range(0, threads).mapToObj(i -> new Thread(write)).toList();
    writers.forEach(Thread::start);
    for (Thread writer : writers) {
      while (writer.isAlive()) {
        timer.read();
      }
      writer.join();
    }

    Distribution seen = timer.read().distribution();
    assertThat(seen.count()).isEqualTo((long) threads * each);
    assertThat(seen.sum())
        .isCloseTo(threads * (each * (each + 1.0) / 2) / 1e9, withinPercentage(1e-9));
  }

  @Example
  void impossibleDurationsAreCountedAtTheBounds() {
    Timer timer = new Timer(Attributes.EMPTY);
    Writer writer = new Writer();
    for (int i = 0; i < 1000; i++) {
      for (long nanos : new long[] {0, -5, Long.MIN_VALUE, 30 * DAY, Long.MAX_VALUE}) {
        timer.record(nanos, writer);
      }
    }

    Distribution seen = timer.read().distribution();
    assertThat(seen.count()).isEqualTo(5000);
    assertThat(seen.min()).isEqualTo(1e-9);
    assertThat(seen.max()).isEqualTo(86_400);
  }

  @Example
  void busySeriesTakesSamplesFarLongerThanItsEarlierOnes() {
    Timer timer = new Timer(Attributes.EMPTY);
    Writer writer = new Writer();
    for (long nanos = 100; nanos < DAY; nanos *= 10) {
      for (int i = 0; i < 1000; i++) {
        timer.record(nanos, writer);
      }
    }

    Distribution seen = timer.read().distribution();
    assertThat(seen.count()).isEqualTo(12_000);
    for (int decade = 0; decade < 12; decade++) {
      assertThat(seen.quantile((decade + 0.5) / 12))
          .isCloseTo(Math.pow(10, decade - 7), withinPercentage(1));
    }
  }

  @Example
  void unchangedSeriesGivesTheSamePoint() {
    Timer timer = new Timer(Attributes.EMPTY);
    assertThat(timer.read()).isNull();

    timer.record(5, new Writer());

    assertThat(timer.read()).isSameAs(timer.read());
  }
}
