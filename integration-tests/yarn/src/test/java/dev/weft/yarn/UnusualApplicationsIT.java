package dev.weft.yarn;

import static dev.weft.yarn.Recorded.delay;
import static dev.weft.yarn.Recorded.spansOf;
import static dev.weft.yarn.Recorded.things;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.InSuite;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each test has a user of its own. The ResourceManager gets its agent by a late attach. */
@InSuite(Suite.FULL)
class UnusualApplicationsIT {
  private static final String NARROW = "root.batch.narrow";
  private static final String CLOSED = "root.batch.closed";

  private static Recorded recorded;
  private static YarnCluster cluster;
  private static Application early;
  private static Moment earlySubmitted;

  @BeforeAll
  static void start() throws IOException {
    recorded = Recorded.create("unusual", Hadoop.LATEST);
    cluster =
        recorded
            .cluster(Role.NODE_MANAGER)
            .queues("root.default", NARROW, CLOSED)
            .oneMasterAtATime(NARROW)
            .set(QueueTree.CAPACITY_PREFIX + CLOSED + ".max-parallel-apps", "0")
            .start();
    cluster.submit(new Job().queue(NARROW).tasks(0).holding()).awaitHolding();
    Instant before = Instant.now();
    early = cluster.submit(new Job().user("early").queue(NARROW).tasks(0));
    earlySubmitted = Moment.since(before);
    recorded.attachTo(cluster.resourceManager());
  }

  @AfterAll
  static void stop() {
    cluster.close();
    Recorded.assertThatEveryPathResolved(recorded.read());
  }

  @Test
  void capacityDumpAgreesWithTheRestPageAfterALateAttach() {
    QueueSnapshot queues = QueueSnapshot.of(cluster.resourceManager());

    queues.assertThatBothAgree();
    assertThat(queues.block(NARROW).get("values").get("Containers").number()).isEqualTo(1);
  }

  @Test
  void applicationThatWaitedBeforeTheAttachIsFoundAndItsWholeWaitCounted() {
    recorded.await(sofar -> waiting(sofar, "early") == 1 && Recorded.isReportedStuck(sofar, early));
    Instant before = Instant.now();
    early.moveTo("root.default").awaitSuccess();
    Moment started = Moment.since(before);
    Telemetry seen = awaitRegistration(early, "early");

    earlySubmitted.assertThatItWasSecondsBefore(
        started, delay(seen, "allocation").where("user", "early").sum());
    earlySubmitted.assertThatItWasAt(things(spansOf(seen, early), "yarn.app").single().start());
  }

  @Test
  void jobThatReportsItsOwnFailureIsAnErrorThoughItsStateIsFinished() {
    Application application = cluster.submit(new Job().user("failer").unmanaged().failingTasks());
    recorded.awaitEnd(application.awaitState("FINISHED"));
    Spans spans =
        spansOf(
            recorded.await(
                seen -> !things(spansOf(seen, application), "yarn.nm.container").isEmpty()),
            application);

    for (String rule : List.of("yarn.app", "yarn.am")) {
      Span whole = things(spans, rule).single();
      assertThat(whole.attribute("weft.lifecycle.last_state")).isEqualTo("FINISHED");
      assertThat(whole.failed()).as(rule).isTrue();
      assertThat(whole.attribute("error.type")).isEqualTo("FAILED");
    }
    assertThat(things(spans, "yarn.nm.container").single().attribute("error.type")).isEqualTo("1");
  }

  @Test
  void eachAttemptIsMeasuredFromItsOwnStart() {
    Application application = cluster.submit(new Job().user("twice").failingAttempts(1).tasks(0));
    Telemetry seen = awaitRegistration(application.awaitSuccess(), "twice");

    Spans attempts = things(spansOf(seen, application), "yarn.am");
    assertThat(attempts).extracting(Span::failed).containsExactly(true, false);
    assertThat(attempts.get(0).attribute("yarn.diagnostics")).contains("exitCode: 1");
    assertThat(delay(seen, "allocation").where("user", "twice").count()).isEqualTo(2);
    assertThat(delay(seen, "launch").where("user", "twice").count()).isEqualTo(2);
    assertThat(delay(seen, "register").where("user", "twice").count()).isEqualTo(1);
    assertThat(delay(seen, "register").where("user", "twice").sum())
        .isLessThan(attempts.get(1).duration().toNanos() / 1e9);
  }

  @Test
  void movedApplicationCountsOnceInTheQueueThatStartedIt() {
    Application application = cluster.submit(new Job().user("mover").queue(NARROW).tasks(0));
    recorded.await(sofar -> waiting(sofar, "mover") == 1);
    Telemetry seen = awaitRegistration(application.moveTo("root.default").awaitSuccess(), "mover");

    for (String name : Recorded.DELAYS) {
      assertThat(delay(seen, name).where("user", "mover").count()).as(name).isEqualTo(1);
      assertThat(delay(seen, name).where("user", "mover").values("queue"))
          .containsExactly("root.default");
    }
    assertThat(waiting(seen, "mover")).isZero();
  }

  @Test
  void applicationKilledWhileItWaitsHasAReasonButNoDelay() {
    Application application = cluster.submit(new Job().user("quitter").queue(CLOSED));
    recorded.await(sofar -> waiting(sofar, "quitter") == 1);
    recorded.awaitEnd(application.kill());
    Telemetry seen = recorded.await(sofar -> waiting(sofar, "quitter") == 0);

    assertThat(Recorded.reasons(seen, application))
        .containsExactly("The queue or the user has reached max-parallel-apps.");
    assertThat(delay(seen, "allocation").where("user", "quitter").count()).isZero();
    assertThat(recorded.explain(application).get("outcome").text()).isEqualTo("killed");
  }

  @Test
  void first99ContainersAreTracedOnBothSidesAndTheLastTooButAllAreCounted() {
    Telemetry before = recorded.read();
    Application application = cluster.submit(new Job().user("crowd").unmanaged().tasks(110));
    recorded.awaitEnd(application.awaitSuccess());
    Telemetry seen =
        recorded.await(
            sofar ->
                endedOnNode(sofar) - endedOnNode(before) >= 110
                    && completed(sofar) - completed(before) >= 110
                    // The NodeManager's spans can arrive after its metrics.
                    && things(spansOf(sofar, application), "yarn.nm.container").size() >= 99);

    Spans spans = spansOf(seen, application);
    Spans first = things(spans, "yarn.container").without("weft.lifecycle.kept");
    assertThat(first).hasSize(99);
    assertThat(things(spans, "yarn.nm.container").values("weft.lifecycle.id"))
        .isEqualTo(first.values("weft.lifecycle.id"));
    assertThat(things(spans, "yarn.container")).hasSizeGreaterThan(99);
  }

  private static long endedOnNode(Telemetry seen) {
    return seen.counter("yarn.nm.container.transitions").where("to", "DONE").count();
  }

  private static long completed(Telemetry seen) {
    return seen.counter("yarn.container.transitions").where("to", "COMPLETED").count();
  }

  private static Telemetry awaitRegistration(Application application, String user) {
    recorded.awaitEnd(application);
    return recorded.await(seen -> delay(seen, "register").where("user", user).count() > 0);
  }

  private static long waiting(Telemetry seen, String user) {
    return seen.gauge("yarn.am.state.current")
        .where("state", "SCHEDULED")
        .where("user", user)
        .count();
  }
}
