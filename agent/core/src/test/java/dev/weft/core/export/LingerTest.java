package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LingerTest {
  private static final long LONGEST = SECONDS.toNanos(5);

  private final Linger linger = new Linger(LONGEST, 0);
  private long now;

  @Test
  void trickleThatLastsIsSentLessOften() {
    assertThat(linger.remaining(now)).isEqualTo(SECONDS.toNanos(1));

    trickleForAMinute();

    assertThat(linger.remaining(now)).isEqualTo(LONGEST);
  }

  @Test
  void silenceSetsNoTimerAndTheWaitStartsOver() {
    trickleForAMinute();
    assertThat(linger.expectsMore(now)).isTrue();

    now += LONGEST;

    assertThat(linger.expectsMore(now)).isFalse();
    now += SECONDS.toNanos(10);
    assertThat(linger.remaining(now)).isEqualTo(SECONDS.toNanos(1));
  }

  @Test
  void tailOfABurstWaitsOneSecond() {
    trickleForAMinute();

    linger.batchLeft(now, true);

    assertThat(linger.remaining(now)).isEqualTo(SECONDS.toNanos(1));
  }

  private void trickleForAMinute() {
    while (now < SECONDS.toNanos(60)) {
      now += linger.remaining(now);
      linger.batchLeft(now, false);
    }
  }
}
