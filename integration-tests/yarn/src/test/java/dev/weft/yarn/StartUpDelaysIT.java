package dev.weft.yarn;

import static dev.weft.yarn.BusyRun.ADHOC;
import static dev.weft.yarn.BusyRun.ETL;
import static dev.weft.yarn.Recorded.delay;
import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.testing.Histogram;
import dev.weft.testing.Span;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

@OnEachHadoop
class StartUpDelaysIT {
  private static final String DIAGNOSIS = ADHOC + " has no room for it in its share for AMs.";

  private final BusyRun run;
  private final FairRun fair;

  StartUpDelaysIT(Hadoop hadoop) {
    run = BusyRun.SHARED.on(hadoop);
    fair = FairRun.SHARED.on(hadoop);
  }

  @Test
  void delaysAgreeWithClusterMetricsWithin25Milliseconds() {
    assertThat(run.ownDelays.values())
        .hasSize(4)
        .allSatisfy(
            own -> {
              assertThat(millis("launch", own))
                  .as("launch, %s", own)
                  .isCloseTo(own.launch(), within(25.0));
              assertThat(millis("register", own))
                  .as("register, %s", own)
                  .isCloseTo(own.register(), within(25.0));
            });
  }

  private double millis(String name, BusyRun.OwnDelays own) {
    Histogram delay = delay(run.seen, name).where("queue", own.queue()).where("user", own.user());
    assertThat(delay.count()).isEqualTo(1);
    return delay.sum() * 1000;
  }

  @Test
  void parentQueuesInJmxAreTheSumOfTheirChildren() {
    for (String name : List.of("AMAllocationDelay", "AMLaunchDelay", "AMRegisterDelay")) {
      for (String leaf : List.of(ADHOC, ETL)) {
        assertThat(jmx(leaf + ",user=alice", name + "NumOps")).isEqualTo(1);
        assertThat(jmx(leaf + ",user=bob", name + "NumOps")).isEqualTo(1);
        assertThat(jmx(leaf, name + "NumOps")).isEqualTo(2);
      }
      for (String parent : List.of("root.batch", "root")) {
        assertThat(jmx(parent + ",user=alice", name + "NumOps")).isEqualTo(2);
        assertThat(jmx(parent + ",user=bob", name + "NumOps")).isEqualTo(2);
        assertThat(jmx(parent, name + "NumOps")).isEqualTo(4);
        assertThat(jmx(parent, name + "MaxTime"))
            .isEqualTo(Math.max(jmx(ADHOC, name + "MaxTime"), jmx(ETL, name + "MaxTime")));
      }
    }
  }

  @Test
  void jmxGivesTheSameDelayAsTheHistogram() {
    Histogram waits = delay(run.seen, "allocation").where("queue", ADHOC).where("user", "bob");

    assertThat(jmx(ADHOC + ",user=bob", "AMAllocationDelayAvgTime"))
        .isCloseTo(waits.sum() * 1000, within(0.01));
  }

  private double jmx(String queue, String attribute) {
    return Objects.requireNonNull(run.beans.get("queue=" + queue), queue).get(attribute).number();
  }

  @Test
  void unmanagedMasterAddsNoSamples() {
    Span application = run.seen.spans().named("yarn.app " + run.unmanaged.id()).single();

    assertThat(application.attribute("yarn.app.unmanaged")).isEqualTo("true");
    assertThat(application.attribute("queue")).isEqualTo("root.web");
    for (String name : Recorded.DELAYS) {
      assertThat(delay(run.seen, name).where("user", "carol").count()).as(name).isZero();
      assertThat(delay(run.seen, name).count()).as(name).isEqualTo(4);
    }
  }

  @Test
  void heldBackAttemptIsReportedWhileItStillWaits() {
    assertThat(
            run.whileHeld
                .logs()
                .named("weft.stuck")
                .where("weft.lifecycle.root", run.heldBack.id())
                .values("weft.lifecycle.state"))
        .containsExactly("SCHEDULED");
    assertThat(
            run.whileHeld
                .gauge("yarn.am.state.current")
                .where("state", "SCHEDULED")
                .where("queue", ADHOC)
                .count())
        .isEqualTo(1);
    assertThat(run.explainedWhileHeld.get("outcome").text()).isEqualTo("waiting");
    assertThat(run.explainedWhileHeld.get("verdict").text()).contains("has waited", DIAGNOSIS);
  }

  @Test
  void explainNamesTheAmLimitAsTheLargestPhase() {
    Json explained = run.recorded.explain(run.heldBack);
    Json largest =
        Collections.max(
            explained.get("phases").items(),
            comparingDouble(phase -> phase.get("seconds").number()));
    double waited = delay(run.seen, "allocation").where("queue", ADHOC).where("user", "bob").sum();

    assertThat(largest.get("phase").text()).isEqualTo("waiting");
    assertThat(largest.get("seconds").number()).isCloseTo(waited, within(0.025));
    assertThat(explained.get("verdict").text()).contains("waiting for a container", DIAGNOSIS);
  }

  @Test
  void theWaitCarriesEachReasonInOrder() {
    assertThat(Recorded.reasons(run.seen, run.heldBack))
        .containsSubsequence(
            "Queue's AM resource limit exceeded.",
            "Application is Activated, waiting for resources to be assigned for AM.")
        .noneMatch(reason -> reason.contains("Last Node"));
  }

  @Test
  void fairSchedulerGivesItsReasonAndTheFullPathOfItsQueue() {
    assertThat(Recorded.reasons(fair.seen, fair.heldBack))
        .contains(
            "The queue \"root.batch.adhoc\" has reached the maximum limit of runnable applications.");
    for (String name : Recorded.DELAYS) {
      assertThat(delay(fair.seen, name).where("queue", ADHOC).where("user", "bob").count())
          .as(name)
          .isEqualTo(1);
    }
  }

  @Test
  void applicationFirstSeenMidLifeHasNoDelaysAndNoTimeInRunning() {
    Span application = fair.seen.spans().named("yarn.app " + fair.alreadyRunning.id()).single();
    Histogram states =
        fair.seen.histogram("yarn.app.state.duration").where("queue", ADHOC).where("user", "alice");

    assertThat(application.attribute("weft.lifecycle.first_state")).isEqualTo("RUNNING");
    assertThat(states.values("state")).isNotEmpty().doesNotContain("RUNNING");
    for (String name : Recorded.DELAYS) {
      assertThat(delay(fair.seen, name).where("user", "alice").count()).as(name).isZero();
    }
  }
}
