package dev.weft.core.metrics;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Attributes;
import dev.weft.api.Metric;
import dev.weft.api.Point;
import dev.weft.core.view.Totals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleSeriesTest {
  private static final long HOUR = HOURS.toNanos(1);
  private static final Descriptor<Counter> COUNTER = Descriptor.counter("n", "1", "");
  private static final Descriptor<Timer> TIMER = Descriptor.timer("t", "");
  private static final Descriptor<Gauge> GAUGE = Descriptor.gauge("g", "1", "");

  private final Registry registry = new Registry();
  private long now;

  IdleSeriesTest() {
    registry.endSeriesIdleFor(HOUR);
  }

  @Test
  void idleSeriesEndsAndItsSuccessorStartsFromZero() {
    Instrument<Counter> counts = instrument(COUNTER, 9);
    Counter kept = counts.series(key("ann"));
    kept.add(5);
    assertThat(live(readAfter(0))).isEqualTo(Map.of("ann", 5.0));
    assertThat(live(readAfter(HOUR - 1))).isEqualTo(Map.of("ann", 5.0));
    assertThat(live(readAfter(1))).isEmpty();
    assertThat(counts.size()).isZero();

    kept.add(2);

    List<Metric> reading = readAfter(0);
    assertThat(live(reading)).isEqualTo(Map.of("ann", 2.0));
    assertThat(live(List.of(Totals.sinceStart(reading.get(0))))).isEqualTo(Map.of("ann", 7.0));
  }

  @Test
  void seriesWithSomethingUnreadDoesNotEnd() {
    Timer timer = instrument(TIMER, 9).series(key("ann"));
    timer.record(1, new Writer());
    readAfter(0);
    timer.record(1, new Writer());

    assertThat(live(readAfter(2 * HOUR))).isEqualTo(Map.of("ann", 2.0));
  }

  @Test
  void crowdedMetricEndsItsSeriesAfterAQuarterOfAnHour() {
    Instrument<Counter> counts = instrument(COUNTER, 4);
    List.of("a", "b", "c").forEach(user -> counts.series(key(user)).add(1));
    readAfter(0);

    assertThat(live(readAfter(MINUTES.toNanos(14)))).hasSize(3);
    assertThat(live(readAfter(MINUTES.toNanos(1)))).isEmpty();
  }

  @Test
  void crowdedGaugeMakesRoomAsSoonAsItHasReadZero() {
    Instrument<Gauge> gauges = instrument(GAUGE, 2);
    registry.read(() -> List.of("a", "b").forEach(user -> gauges.series(key(user)).add(1)), now);

    assertThat(live(readAfter(0))).isEqualTo(Map.of("a", 0.0, "b", 0.0));
    assertThat(live(registry.read(() -> gauges.series(key("c")).add(1), now)))
        .isEqualTo(Map.of("c", 1.0));
  }

  @Test
  void readingThatFailsHalfWayLeavesNothingInTheGauges() {
    Gauge gauge = instrument(GAUGE, 9).series(key("ann"));
    Runnable failing =
        () -> {
          gauge.add(1);
          throw new OutOfMemoryError();
        };

    assertThatThrownBy(() -> registry.read(failing, now)).isInstanceOf(OutOfMemoryError.class);

    assertThat(live(registry.read(() -> gauge.add(1), now))).isEqualTo(Map.of("ann", 1.0));
  }

  @Test
  void totalsSinceTheStartAreWholeAndBoundedHoweverManySeriesEnd() {
    Instrument<Timer> timers = instrument(TIMER, 10);
    for (int user = 0; user < 1000; user++) {
      timers.series(key("user" + user)).record(1, new Writer());
      readAfter(HOUR);
    }
    readAfter(HOUR);

    Metric metric = readAfter(HOUR).get(0);
    assertThat(metric.points()).isEmpty();
    assertThat(metric.ended()).hasSize(11);
    assertThat(metric.ended().stream().mapToLong(point -> point.distribution().count()).sum())
        .isEqualTo(1000);
    assertThat(timers.samples()).isEqualTo(1000);
  }

  @Test
  void seriesThatTwoRulesShareEndsForBothAndIsCountedOnce() {
    List<Instrument<Counter>> rules = List.of(instrument(COUNTER, 9), instrument(COUNTER, 9));
    rules.forEach(rule -> rule.series(key("ann")).add(1));
    readAfter(0);

    assertThat(readAfter(HOUR).get(0).ended()).map(Point::value).containsExactly(2.0);
    assertThat(rules).allMatch(rule -> rule.size() == 0);
  }

  /** Every reading ends all that it can, while writers hold on to series or look them up. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nothingIsLostOrDoubledWhenSeriesEndUnderTheirWriters(boolean timed) throws Exception {
    Instrument<?> instrument = timed ? instrument(TIMER, 2) : instrument(COUNTER, 2);
    AtomicBoolean enough = new AtomicBoolean();
    LongAdder made = new LongAdder();
    List<Thread> writers =
        IntStream.range(0, 4)
            .mapToObj(i -> new Thread(() -> write(instrument, "user" + i % 3, enough, made)))
            .toList();
    // A collector tells a series from its successor by the start time.
    record Identity(Attributes attributes, long start) {}
    Map<Identity, Double> lastPoints = new HashMap<>();
    Runnable read =
        () ->
            readAfter(HOUR).stream()
                .flatMap(metric -> metric.points().stream())
                .forEach(
                    point ->
                        lastPoints.put(
                            new Identity(point.attributes(), point.startEpochNanos()),
                            point.value()));

    writers.forEach(Thread::start);
    while (lastPoints.size() < 1000) {
      read.run();
    }
    enough.set(true);
    for (Thread writer : writers) {
      writer.join();
    }
    read.run();

    assertThat(lastPoints.values().stream().mapToLong(Double::longValue).sum())
        .isEqualTo(made.sum());
    assertThat(Totals.sinceStart(readAfter(0).get(0)).points())
        .satisfies(
            all ->
                assertThat(all.stream().mapToDouble(Point::value).sum())
                    .isEqualTo(made.doubleValue()));
  }

  private static void write(
      Instrument<?> instrument, String user, AtomicBoolean enough, LongAdder made) {
    Writer writer = new Writer();
    Series series = instrument.series(key(user));
    for (int i = 0; !enough.get(); i++) {
      series = i % 7 == 0 ? instrument.series(key(user)) : series;
      if (series instanceof Timer timer) {
        timer.record(1, writer);
      } else {
        ((Counter) series).add(1);
      }
      made.increment();
      if (i % 3 == 0) {
        LockSupport.parkNanos(1);
      }
    }
  }

  private <S extends Series> Instrument<S> instrument(Descriptor<S> descriptor, int limit) {
    return new Instrument<>(registry, descriptor, Attributes.EMPTY, List.of("user"), limit);
  }

  private static Key key(String user) {
    return new Key().add(user);
  }

  private List<Metric> readAfter(long nanos) {
    now += nanos;
    return registry.read(() -> {}, now);
  }

  private static Map<Object, Double> live(List<Metric> reading) {
    return reading.stream()
        .flatMap(metric -> metric.points().stream())
        .collect(toMap(point -> point.attributes().get("user"), Point::value));
  }
}
