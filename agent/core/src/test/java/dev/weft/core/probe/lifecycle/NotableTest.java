package dev.weft.core.probe.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A job of more tasks than can be traced, told as a stream of events. */
class NotableTest {
  private static final int TASKS = 20_000;
  private static final String RULES =
      """
      rules:
        - lifecycle: "**$Bus#post"
          name: job
          if: {arg0: job}
          id: arg0
          state: arg1.toString()
          end: ENDED
        - lifecycle: "**$Bus#post"
          name: task
          unless: {arg0: job}
          id: arg0
          root: "'job'"
          parent: {job: "'job'"}
          state: arg1.toString()
          begin: STARTED
          end: [ENDED, FAILED]
          failed: FAILED
          notable: {among: arg2, first: 10}
      """;

  private static Telemetry running;
  private static Telemetry seen;

  static final class Bus {
    static void start() throws InterruptedException {
      post("job", "STARTED", "");
      for (int i = 0; i < TASKS; i++) {
        post("map" + i, "STARTED", "map");
        Thread.sleep(1);
        if (i != 500) {
          post("map" + i, i == 7000 ? "FAILED" : "ENDED", "map");
        }
      }
    }

    static void finish() {
      post("map500", "ENDED", "map");
      for (int i = 0; i < 50; i++) {
        post("reduce" + i, "STARTED", "reduce");
        post("reduce" + i, "ENDED", "reduce");
      }
      post("job", "ENDED", "");
    }

    static void post(String id, String event, String kind) {}
  }

  @BeforeAll
  static void run() {
    try (FakeHost host = new FakeHost(Bus.class, RULES)) {
      running = host.call("start").pass(Duration.ofSeconds(30)).telemetry();
      seen = host.call("finish").exit();
    }
  }

  @Test
  void firstLongestFailedAndLastHaveSpansWhateverTheirNumber() {
    Spans tasks = seen.spans().where(span -> span.name().startsWith("task "));

    assertThat(tasks.without("weft.lifecycle.kept")).hasSize(20);
    assertThat(tasks.where("weft.lifecycle.kept", "longest").names()).contains("task map500");
    assertThat(tasks.where(Span::failed).names()).containsExactly("task map7000");
    assertThat(tasks.names())
        .contains("task reduce49")
        .doesNotHaveDuplicates()
        .hasSizeLessThan(100);
    assertThat(seen.spans().named("STARTED").where("weft.rule", "task")).hasSameSizeAs(tasks);
    assertThat(seen.spans().orphans()).isEmpty();
  }

  @Test
  void everyTaskIsMeasuredFromItsFirstEvent() {
    assertThat(seen.histogram("task.state.duration").count()).isEqualTo(TASKS + 50);
  }

  @Test
  void ruleWhoseLivesHaveNoDurationIsToldOfBegin() {
    assertThat(seen.counter("weft.rule.dropped").single().attributes())
        .containsEntry("rule", "job")
        .hasEntrySatisfying("reason", reason -> assertThat((String) reason).contains("begin"));
  }

  @Test
  void taskThatHangsIsShownWhileItRuns() {
    assertThat(running.logs().named("weft.open").values("weft.lifecycle.id"))
        .containsExactlyInAnyOrder("job", "map500");
  }
}
