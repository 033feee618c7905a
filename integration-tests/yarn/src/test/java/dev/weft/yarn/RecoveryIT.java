package dev.weft.yarn;

import static dev.weft.yarn.Recorded.delay;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.InSuite;
import dev.weft.testing.Spans;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@InSuite(Suite.FULL)
class RecoveryIT {
  @ParameterizedTest
  @MethodSource("dev.weft.yarn.Hadoop#selectedForLongTests")
  void restartAddsNoDelaysAndReplaysNoFinishedApplication(Hadoop hadoop) throws IOException {
    Recorded recorded = Recorded.create("recovery", hadoop);
    Application finished;
    Application running;
    Moment submitted;
    long restarted;
    try (YarnCluster cluster =
        recorded
            .cluster(Role.RESOURCE_MANAGER)
            .resourceManagerStore("LeveldbRMStateStore")
            .start()) {
      Instant before = Instant.now();
      running = cluster.submit(new Job().holding());
      submitted = Moment.since(before);
      finished = cluster.submit(new Job().unmanaged()).awaitSuccess();
      running.awaitHolding();
      cluster.resourceManager().restart();
      restarted = cluster.resourceManager().pid();
      running.awaitState("RUNNING");
      cluster
          .resourceManager()
          .jvm()
          .awaitLog("_000001 Container Transitioned from NEW to RUNNING");
      // Hadoop 2's NodeManager may never heartbeat after it has registered again: it starts that
      // thread before it clears the flag that stops it. So the AM's own exit could go unreported.
      recorded.awaitEnd(
          hadoop == Hadoop.V2_10_2 ? running.kill() : running.release().awaitSuccess());
      assertThat(finished.state()).isEqualTo("FINISHED");
    }

    Telemetry seen = recorded.read();
    for (String name : Recorded.DELAYS) {
      assertThat(delay(seen, name).count()).as(name).isEqualTo(1);
      assertThat(delay(seen, name).where("process.pid", restarted).count()).as(name).isZero();
    }
    Spans after = seen.spans().where("process.pid", restarted);
    assertThat(after.values("weft.lifecycle.root")).containsExactly(running.id());
    assertThat(after.where("weft.rule", "yarn.am").names())
        .containsSubsequence("LAUNCHED", "RUNNING");
    assertThat(Recorded.things(after, "yarn.app").single().attribute("queue"))
        .isEqualTo("root.default");
    submitted.assertThatItWasAt(Recorded.things(after, "yarn.app").single().start());
    // A NodeManager repeats a container's end until the AM has heard it, so those may come twice.
    assertThat(Recorded.spansOf(seen, running))
        .filteredOn(span -> !span.name().startsWith("yarn.container "))
        .extracting(span -> span.traceId() + span.spanId())
        .doesNotHaveDuplicates();
    Recorded.assertThatEveryPathResolved(seen);
  }
}
