package dev.weft.core.probe.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Calls that end in another method than they began in, and paths that are read at the entry. */
class UntilTest {
  private static final int RACES = 20_000;
  private static final String RULES =
      """
      rules:
        - trace: "**$Post#send"
          name: send
          span: arg0
          sample: {race: 0}
          attributes: {what: arg0}
          item: arg1
          until:
            - {method: "**$Callback#done", item: this, attributes: {outcome: arg0}}
            - {method: "**$Callback#failed", item: this, error: arg0, details: {why: arg0.message}}
          stuck: 500ms
        - time: "**$Post#handle"
          name: handle
          attributes: {suspends: arg1}
          deferred_by: {method: "**$Callback#suspend", item: this}
          until: {method: "**$Callback#done", item: this}
        - time: "**$Post#consume"
          name: consume
          attributes: {before: arg0.toString(), after: arg0.toString()}
          details: {length: arg0.length()}
          at_entry: [before, length]
          slow: 1ms
      """;

  private static Telemetry seen;

  static final class Callback {
    void suspend() {}

    void done(String outcome) {}

    void failed(Exception cause) {}
  }

  static final class Post {
    static final Callback FORGOTTEN = new Callback();

    static void run() throws Exception {
      Callback late = new Callback();
      Callback failing = new Callback();
      Callback suspended = new Callback();
      send("late", late, () -> {});
      send("twin", late, () -> {});
      send("failing", failing, () -> {});
      send("forgotten", FORGOTTEN, () -> {});
      send("dropped", new Callback(), () -> {});
      send("none", null, () -> {});
      handle(suspended, true);
      handle(new Callback(), false);
      Thread.sleep(200);
      late.done("sent");
      late.done("again");
      failing.failed(new IOException("no route"));
      suspended.done("resumed");
      throwThenReuse();
      race();
      consume(new StringBuilder("full"));
    }

    static void throwThenReuse() {
      Callback callback = new Callback();
      try {
        send("thrown", callback, () -> Integer.parseInt("x"));
      } catch (NumberFormatException expected) {
        send("inside", callback, () -> callback.done("at once"));
      }
    }

    static void race() throws InterruptedException {
      ExecutorService other = Executors.newSingleThreadExecutor();
      for (int i = 0; i < RACES; i++) {
        Callback callback = new Callback();
        send("race", callback, () -> other.execute(() -> callback.done("sent")));
      }
      other.shutdown();
      other.awaitTermination(1, TimeUnit.MINUTES);
    }

    static void send(String what, Callback callback, Runnable work) {
      work.run();
    }

    static void handle(Callback request, boolean suspends) {
      if (suspends) {
        request.suspend();
      }
    }

    static void consume(StringBuilder text) throws InterruptedException {
      Thread.sleep(5);
      text.replace(0, text.length(), "emptied");
    }
  }

  @BeforeAll
  static void run() {
    try (FakeHost host = new FakeHost(Post.class, RULES)) {
      host.call("run").pass(Duration.ofSeconds(1));
      Fork.patiently()
          .until(
              () -> {
                System.gc();
                return host.tick().telemetry().counter("weft.rule.dropped").size() == 2;
              });
      seen = host.exit();
    }
  }

  @Test
  void callLastsUntilItsItemsFirstEnding() {
    Span span = seen.spans().named("late").single();

    assertThat(span.duration()).isEqualTo(Duration.ofMillis(200));
    assertThat(span.attribute("outcome")).isEqualTo("sent");
    assertThat(sends("late").count()).isEqualTo(1);
    assertThat(sends("late").sum()).isEqualTo(0.2);
  }

  @Test
  void endingCanFailTheCall() {
    Span span = seen.spans().named("failing").single();

    assertThat(span.failed()).isTrue();
    assertThat(span.attribute("why")).isEqualTo("no route");
    assertThat(sends("failing").values("error.type")).containsExactly("java.io.IOException");
  }

  @Test
  void callThatThrowsOrHasNoItemEndsWithItsMethod() {
    assertThat(sends("thrown").values("error.type"))
        .containsExactly("java.lang.NumberFormatException");
    assertThat(sends("none").count()).isEqualTo(1);
  }

  @Test
  void endingThatRacesWithTheReturnCountsOnce() {
    assertThat(sends("inside").where("outcome", "at once").count()).isEqualTo(1);
    assertThat(sends("race").where("outcome", "sent").count()).isEqualTo(RACES);
    assertThat(sends("race").count()).isEqualTo(RACES);
  }

  @Test
  void onlyADeferredCallGoesOn() {
    Histogram handled = seen.histogram("handle.duration");

    assertThat(handled.where("suspends", true).sum()).isEqualTo(0.2);
    assertThat(handled.where("suspends", false).count()).isEqualTo(1);
  }

  @Test
  void callsThatCannotBeFollowedAreCountedAndGetNoDuration() {
    assertThat(seen.counter("weft.rule.dropped").values("reason"))
        .containsExactlyInAnyOrder(
            "calls not timed: another open call has the same item",
            "calls not timed: the host let go of the item without ending it");
    assertThat(seen.histogram("send.duration").values("what"))
        .doesNotContain("twin", "dropped", "forgotten");
  }

  @Test
  void callThatStaysOpenIsReportedOnce() {
    assertThat(
            seen.logs().named("weft.stuck").where("what", "forgotten").single().body().toString())
        .startsWith("forgotten has not ended after");
  }

  @Test
  void valuesUnderAtEntryAreReadBeforeTheMethodChangesThem() {
    Span span = seen.spans().where("weft.rule", "consume").single();

    assertThat(span.attribute("before")).isEqualTo("full");
    assertThat(span.attribute("length")).isEqualTo("4");
    assertThat(span.attribute("after")).isEqualTo("emptied");
  }

  private static Histogram sends(String what) {
    return seen.histogram("send.duration").where("what", what);
  }
}
