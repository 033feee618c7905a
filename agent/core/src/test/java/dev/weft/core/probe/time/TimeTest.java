package dev.weft.core.probe.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Histogram;
import dev.weft.testing.LogEntry;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TimeTest {
  private static Telemetry seen;

  @SuppressWarnings("unused") // read by paths
  static final class Store {
    private final String table = "orders";

    static void run() throws InterruptedException {
      Store store = new Store();
      for (int i = 0; i < 10; i++) {
        try {
          store.put("k" + i, i < 3);
        } catch (IOException expected) {
          // The rule sees it on its way here.
        }
      }
      wide((byte) 1, 2L, 3.5, 'c', true);
      store.reply(null);
      store.reply("Refused");
      store.descend(600);
      store.pause();
    }

    void put(String key, boolean fail) throws IOException {
      if (fail) {
        throw new IOException();
      }
    }

    static long wide(byte a, long b, double c, char d, boolean e) {
      b = 99;
      return b;
    }

    String reply(String errorClass) {
      return errorClass;
    }

    void descend(int levels) {
      if (levels > 1) {
        descend(levels - 1);
      }
    }

    void pause() throws InterruptedException {
      Thread.sleep(30);
    }
  }

  static final class Hanging {
    static final CountDownLatch entered = new CountDownLatch(1);
    static final CompletableFuture<Void> released = new CompletableFuture<>();
    static final Thread worker = new Thread(Hanging::hang, "worker");

    static void start() throws InterruptedException {
      worker.start();
      entered.await();
    }

    static void hang() {
      entered.countDown();
      released.join();
    }

    static void release() throws InterruptedException {
      released.complete(null);
      worker.join();
    }
  }

  @BeforeAll
  static void run() {
    seen =
        FakeHost.run(
            Store.class,
            """
        rules:
          - time: "**$Store#put"
          - time: "**$Store#put"
            name: keyed
            attributes: {table: this.table, key: arg0, typo: this.tabel}
            constants: {team: storage}
            unless: {arg1: "true"}
            limit: 5
          - time: "**$Store#wide"
            name: wide
            attributes: {a: arg0, b: arg1, c: arg2, d: arg3, e: arg4, past: arg9, result: result}
          - {time: "**$Store#reply", name: reply, error: result}
          - {time: "**$Store#descend", name: every}
          - {time: "**$Store#descend", name: outermost, outermost: true}
          - {time: "**$Store#new", name: made, attributes: {table: this.table}}
          - {time: "**$Store#pause", name: pause, slow: 10ms, details: {table: this.table}}
        """);
  }

  @Test
  void failedCallIsCountedUnderItsErrorType() {
    Histogram puts =
        seen.histogram("method.duration")
            .where("code.function.name", Store.class.getName() + ".put");

    assertThat(puts.where("error.type", "java.io.IOException").count()).isEqualTo(3);
    assertThat(puts.without("error.type").count()).isEqualTo(7);
  }

  @Test
  void seriesPastTheLimitOverflowAndAreStillCounted() {
    Histogram keyed = seen.histogram("keyed.duration");

    assertThat(keyed.where("table", "orders").where("team", "storage").values("key"))
        .containsExactlyInAnyOrder("k3", "k4", "k5", "k6", "k7");
    assertThat(keyed.where("otel.metric.overflow", true).count()).isEqualTo(2);
    assertThat(seen.counter("weft.rule.dropped").where("rule", "keyed").count()).isEqualTo(2);
  }

  @Test
  void failingPathIsAbsentAndCounted() {
    assertThat(seen.histogram("keyed.duration").without("typo").count()).isEqualTo(7);
    assertThat(seen.counter("weft.rule.path.failures").where("rule", "keyed").count()).isEqualTo(7);
  }

  @Test
  void argumentsAreReadAsTheyWerePassed() {
    assertThat(seen.histogram("wide.duration").single().attributes())
        .containsEntry("a", 1L)
        .containsEntry("b", 2L)
        .containsEntry("c", 3.5)
        .containsEntry("d", "c")
        .containsEntry("e", true)
        .containsEntry("result", 99L)
        .doesNotContainKey("past");
  }

  @Test
  void failureReportedInTheResultIsAnError() {
    assertThat(seen.histogram("reply.duration").where("error.type", "Refused").count())
        .isEqualTo(1);
    assertThat(seen.histogram("reply.duration").without("error.type").count()).isEqualTo(1);
  }

  @Test
  void recursionCountsOnceWithOutermostAndOtherwiseAtAnyDepth() {
    assertThat(seen.histogram("every.duration").count()).isEqualTo(600);
    assertThat(seen.histogram("outermost.duration").count()).isEqualTo(1);
  }

  @Test
  void constructorIsReadOnceItsFieldsAreSet() {
    assertThat(seen.histogram("made.duration").where("table", "orders").count()).isEqualTo(1);
  }

  @Test
  void slowCallLeavesASpanAndAnExemplar() {
    Span span = seen.spans().single();

    assertThat(span.duration()).isEqualTo(Duration.ofMillis(30));

    assertThat(span.attributes())
        .containsEntry("weft.rule", "pause")
        .containsEntry("weft.slow", true)
        .containsEntry("table", "orders");
    assertThat(seen.histogram("pause.duration").without("table").exemplars())
        .singleElement()
        .matches(
            exemplar ->
                HexFormat.of().formatHex(exemplar.getSpanId().toByteArray()).equals(span.spanId()));
  }

  @Test
  void stuckCallIsReportedOnceWithItsStackWhileItRuns() {
    String rules = "rules: [{time: '**$Hanging#hang', name: hang, stuck: 1m}]";
    try (FakeHost host = new FakeHost(Hanging.class, rules)) {
      assertThat(host.call("start").pass(Duration.ofSeconds(59)).telemetry().logs()).isEmpty();
      Telemetry during = host.pass(Duration.ofSeconds(61)).telemetry();
      Telemetry after = host.call("release").exit();

      LogEntry report = after.logs().named("weft.stuck").single();
      assertThat(report.attribute("thread.name")).isEqualTo("worker");
      assertThat(report.attribute("code.stacktrace")).contains("Hanging.hang", "Thread.run");
      assertThat(during.gauge("hang.oldest").value()).isEqualTo(120);
      assertThat(after.gauge("hang.oldest").value()).isZero();
    }
  }
}
