package dev.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;

/** When something happened inside a daemon, as closely as the test's own wall clock can tell. */
record Moment(Instant earliest, Instant latest) {
  /** Hadoop stores milliseconds, and the agent lets its clock drift by 20 before it follows. */
  private static final double TOLERANCE_SECONDS = 0.05;

  static Moment since(Instant earliest) {
    return new Moment(earliest, Instant.now());
  }

  boolean includes(long epochNanos) {
    Instant instant = Instant.EPOCH.plusNanos(epochNanos);
    return instant.isAfter(earliest) && instant.isBefore(latest);
  }

  void assertThatItWasAt(Instant claimed) {
    assertThat(seconds(earliest, claimed))
        .isBetween(-TOLERANCE_SECONDS, seconds(earliest, latest) + TOLERANCE_SECONDS);
  }

  void assertThatItWasSecondsBefore(Moment later, double claimed) {
    assertThat(claimed)
        .isBetween(
            seconds(latest, later.earliest) - TOLERANCE_SECONDS,
            seconds(earliest, later.latest) + TOLERANCE_SECONDS);
  }

  private static double seconds(Instant from, Instant to) {
    return Duration.between(from, to).toNanos() / 1e9;
  }
}
