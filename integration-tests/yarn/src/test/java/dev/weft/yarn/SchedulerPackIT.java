package dev.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Logs;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

@OnEachHadoop
class SchedulerPackIT {
  private final BusyRun capacity;
  private final FairRun fair;

  SchedulerPackIT(Hadoop hadoop) {
    capacity = BusyRun.SHARED.on(hadoop);
    fair = FairRun.SHARED.on(hadoop);
  }

  @Test
  void capacityDumpAgreesWithTheRestPage() {
    capacity.queues.assertThatBothAgree();

    Json adhoc = capacity.queues.block(BusyRun.ADHOC).get("values");
    assertThat(adhoc.get("ApplicationNumber").number()).isEqualTo(2);
    assertThat(adhoc.get("AbsoluteCapacity").number()).isEqualTo(0.25);
    assertThat(adhoc.get("AbsoluteUsedCapacity").number()).isPositive();
    assertThat(adhoc.get("AMUsed").text()).startsWith("<memory:256,");
    assertThat(adhoc.get("AMLimit").text()).startsWith("<memory:128,");
  }

  @Test
  void fairDumpAgreesWithTheRestPageAfterALateAttach() {
    fair.queues.assertThatBothAgree();

    Json adhoc = fair.queues.block("root.batch.adhoc").get("values");
    Json etl = fair.queues.block("root.batch.etl").get("values");
    assertThat(adhoc.get("Containers").number()).isPositive();
    assertThat(adhoc.get("PendingApplications").number()).isEqualTo(1);
    assertThat(adhoc.get("AMUsed").text()).startsWith("<memory:256,");
    assertThat(adhoc.get("MaxAMShare").number()).isEqualTo(-1);
    assertThat(adhoc.get("AMLimitMB").number()).as("with no share for AMs").isZero();
    assertThat(etl.get("Weight").number()).isEqualTo(2.5);
    assertThat(etl.get("MaxShare").text()).isEqualTo("<memory:4096, vCores:8>");
  }

  @Test
  void blocksAreTitledAndNestedLikeTheTree() {
    for (QueueSnapshot queues : List.of(capacity.queues, fair.queues)) {
      assertThat(List.of("root", "root.batch", "root.batch.etl", "root.web"))
          .map(queues::block)
          .map(block -> block.get("title").text() + " " + block.get("depth").text())
          .containsExactly("ParentQueue 0", "ParentQueue 1", "ChildQueue 2", "ChildQueue 1");
    }
    assertThat(capacity.queues.lastBlock().get("title").text()).isEqualTo("CapacityScheduler");
    assertThat(fair.queues.lastBlock().get("title").text()).isEqualTo("FairScheduler");
  }

  @Test
  void onlyCapacityParentsHaveAPolicy() {
    assertThat(capacity.queues.block("root.batch").get("values").get("Policy").text())
        .isEqualTo("utilization");
    assertThat(capacity.queues.block("root.web").get("values").get("Policy").exists()).isFalse();
  }

  @Test
  void lastBlockHasTheLatestHeartbeatAndAllocation() {
    assertLatest(capacity.queues, capacity.seen);
    assertLatest(fair.queues, fair.seen);
  }

  private static void assertLatest(QueueSnapshot queues, Telemetry seen) {
    Json values = queues.lastBlock().get("values");
    Span allocation =
        seen.spans().where("weft.rule", "yarn.container").named("NEW").stream()
            .filter(span -> span.end().isBefore(queues.taken()))
            .reduce((a, b) -> a.end().isAfter(b.end()) ? a : b)
            .orElseThrow();

    assertThat(values.get("LastAllocatedContainer").text())
        .startsWith("container_")
        .isEqualTo(allocation.attribute("weft.lifecycle.id"));
    assertThat(Instant.ofEpochMilli((long) values.get("LastNodeUpdate").number()))
        .isBetween(queues.taken().minus(Duration.ofMinutes(3)), queues.taken());
  }

  @Test
  void attemptStuckInScheduledTriggersADump() {
    assertThat(triggered(capacity.seen).values("weft.rule")).containsExactly("yarn.scheduler");
    assertThat(triggered(fair.seen).values("weft.rule")).containsExactly("yarn.scheduler.fair");
  }

  private static Logs triggered(Telemetry seen) {
    return seen.logs()
        .named("weft.dump")
        .where(dump -> String.valueOf(dump.attribute("weft.dump.reason")).startsWith("yarn.am "));
  }

  @Test
  void everyPathOfThePacksResolvesUnderBothSchedulers() {
    Recorded.assertThatEveryPathResolved(capacity.seen);
    Recorded.assertThatEveryPathResolved(fair.seen);
  }
}
