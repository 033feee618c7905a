package dev.weft.core.support;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private static final long SECOND = 1_000_000_000;

  /** Near the point where the clock's readings wrap around. */
  private static final long START = Long.MAX_VALUE - 3 * SECOND;

  private final RateLimit limit = new RateLimit(50, START);

  @Test
  void floodGetsTheSavedBurstAndThenTheRate() {
    assertThat(admittedOfAFloodAt(START)).isEqualTo(500);
    assertThat(LongStream.rangeClosed(1, 60_000).filter(ms -> limit.admits(START + ms * 1_000_000)))
        .hasSize(60 * 50);
  }

  @Test
  void quietHourSavesNoMoreThanTenSeconds() {
    assertThat(admittedOfAFloodAt(START + HOURS.toNanos(1))).isEqualTo(500);
  }

  private long admittedOfAFloodAt(long now) {
    return LongStream.range(0, 100_000).parallel().filter(call -> limit.admits(now)).count();
  }
}
