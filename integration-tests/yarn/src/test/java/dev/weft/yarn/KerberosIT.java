package dev.weft.yarn;

import static dev.weft.yarn.Recorded.delay;
import static dev.weft.yarn.Recorded.spansOf;
import static dev.weft.yarn.Recorded.things;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster whose RPCs are all authenticated and encrypted, with the agent in every JVM. */
@InSuite(Suite.CI)
class KerberosIT {
  private static final String HELD = "root.held";

  private static Recorded recorded;
  private static Application application;
  private static Moment scheduled;
  private static Moment started;
  private static String log;
  private static Telemetry seen;

  @BeforeAll
  static void holdOneApplicationBackAndRunIt() throws IOException {
    recorded = Recorded.create("kerberos", Hadoop.LATEST);
    try (YarnCluster cluster =
        recorded
            .cluster(Role.values())
            .kerberos()
            .queues("root.default", HELD)
            .oneMasterAtATime(HELD)
            .start()) {
      cluster.submit(new Job().queue(HELD).tasks(0).holding()).awaitHolding();
      Instant before = Instant.now();
      application = cluster.submit(new Job().queue(HELD).localizing().holding());
      String attempt = application.id().replace("application", "appattempt") + "_000001";
      cluster
          .resourceManager()
          .jvm()
          .awaitLog(attempt + " State change from SUBMITTED to SCHEDULED");
      scheduled = Moment.since(before);
      recorded.await(sofar -> Recorded.isReportedStuck(sofar, application));
      before = Instant.now();
      application.moveTo("root.default").awaitState("RUNNING");
      started = Moment.since(before);
      recorded.awaitEnd(application.release().awaitSuccess());
      log = cluster.resourceManager().log();
    }
    seen = recorded.read();
  }

  @Test
  void peersWereAuthenticated() {
    assertThat(log)
        .contains(
            "alice@EXAMPLE.COM (auth:KERBEROS)", "yarn/localhost@EXAMPLE.COM (auth:KERBEROS)");
  }

  @Test
  void delaysAgreeWithTheWallClock() {
    double total = 0;
    for (String name : Recorded.DELAYS) {
      assertThat(ownDelay(name).count()).as(name).isEqualTo(1);
      total += ownDelay(name).sum();
    }
    for (double seconds :
        List.of(
            ownDelay("allocation").sum(),
            total,
            recorded.explain(application).get("seconds").number())) {
      scheduled.assertThatItWasSecondsBefore(started, seconds);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "submitApplication",
        "registerNodeManager",
        "startContainers",
        "registerApplicationMaster"
      })
  void traceCrossesAnEncryptedCall(String method) {
    Spans calls = seen.spans().where(span -> span.name().endsWith("/" + method));

    assertThat(calls.ofKind("server"))
        .isNotEmpty()
        .allMatch(server -> calls.ofKind("client").stream().anyMatch(server::isChildOf));
  }

  @Test
  void applicationIsLinkedToItsSubmissionThroughTheTokenRenewer() {
    Span submission =
        seen.spans()
            .ofKind("client")
            .where(span -> span.name().endsWith("/submitApplication"))
            .get(1);

    assertThat(things(spansOf(seen, application), "yarn.app").single().links())
        .extracting(Span.Link::traceId)
        .containsExactly(submission.traceId());
    Recorded.assertThatEveryPathResolved(seen);
  }

  private static Histogram ownDelay(String name) {
    return delay(seen, name).where("queue", "root.default");
  }
}
