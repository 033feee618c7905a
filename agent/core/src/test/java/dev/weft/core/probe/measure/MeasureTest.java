package dev.weft.core.probe.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MeasureTest {
  private static final String RULES =
      """
      rules:
        - measure: "**$Ledger#wrote"
          name: write
          counters: {size: {value: arg1, unit: bytes}}
          heaviest: {user: arg0}
      """;

  static final class Ledger {
    static void alice() {
      wrote("alice", 1000);
    }

    static void bob() {
      wrote("bob", 7);
    }

    static void wrote(String user, long bytes) {}
  }

  @Test
  void heaviestAreThoseOfTheLastMinuteWhileTheCounterKeepsAll() {
    try (FakeHost host = new FakeHost(Ledger.class, RULES)) {
      Telemetry early = host.call("alice").pass(Duration.ofSeconds(30)).telemetry();
      Telemetry late = host.pass(Duration.ofSeconds(60)).call("bob").telemetry();

      assertThat(early.gauge("write.size.by.user").where("user", "alice").count()).isEqualTo(1000);
      assertThat(late.gauge("write.size.by.user").count()).isEqualTo(7);
      assertThat(late.counter("write.size").count()).isEqualTo(1007);
    }
  }
}
