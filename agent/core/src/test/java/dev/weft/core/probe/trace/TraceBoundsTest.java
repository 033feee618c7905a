package dev.weft.core.probe.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A flood of calls, and of names, against {@code traces_per_second} and {@code known}. */
class TraceBoundsTest {
  private static final int FLOOD = 3000;
  private static final String RULES =
      """
      rules:
        - trace: "**$Flood#call"
          name: client
          kind: client
          span: arg1
          carrier: arg0
          traces_per_second: 1
          sample: {failedPoll: 0}
        - trace: "**$Flood#serve"
          name: server
          kind: server
          span: arg1
          carrier: arg0
          attributes: {operation: arg1}
          known: {unless: {result: "404"}}
          traces_per_second: 1
          sample: {failedPoll: 0}
          slow: 200ms
      """;

  private static Telemetry seen;

  static final class Flood {
    static void run() throws InterruptedException {

      for (int i = 0; i < FLOOD; i++) {
        call(new HashMap<>(), "get");
        serve(Map.of(), "madeUp" + i);
      }
      for (int i = 0; i < 100; i++) {
        call(new HashMap<>(), "failed");
        call(new HashMap<>(), "failedPoll");
        serve(Map.of("traceparent", "00-%032x-b7ad6b7169203331-01".formatted(i + 1)), "joined");
      }
      serve(Map.of(), "slow");
    }

    static void call(Map<String, String> headers, String operation) throws InterruptedException {
      try {
        serve(headers, operation);
      } catch (IllegalStateException expected) {
        // The server's span tells of it.
      }
    }

    static int serve(Map<String, String> headers, String operation) throws InterruptedException {
      if (operation.startsWith("failed")) {
        throw new IllegalStateException();
      } else if (operation.equals("slow")) {
        Thread.sleep(250);
      }
      return operation.startsWith("madeUp") ? 404 : 200;
    }
  }

  @BeforeAll
  static void run() {
    seen = FakeHost.run(Flood.class, RULES);
  }

  @Test
  void floodStartsFewTracesAndIsStillCounted() {
    Spans clients = seen.spans().ofKind("client");

    assertThat(clients).as("ten seconds' worth, saved up").hasSize(10);
    assertThat(clients).allMatch(client -> seen.spans().childrenOf(client).size() == 1);
    assertThat(seen.histogram("client.duration").count()).isEqualTo(FLOOD + 200);
    assertThat(seen.counter("weft.rule.dropped").where("rule", "client").count())
        .isEqualTo(FLOOD + 100 - clients.size());
  }

  @Test
  void slowAndFailedCallsAndACallersTracesAreKeptPastTheCap() {
    assertThat(seen.spans().named("slow")).hasSize(1);
    assertThat(seen.spans().ofKind("server").named("failed")).hasSize(100).allMatch(Span::failed);
    assertThat(seen.spans().named("failedPoll").without("weft.slow")).isEmpty();
    assertThat(seen.spans().named("joined"))
        .hasSize(100)
        .allMatch(span -> span.parentId().equals("b7ad6b7169203331"));
  }

  @Test
  void namesThatAreNotKnownShareOneSeries() {
    assertThat(seen.histogram("server.duration").values("operation"))
        .containsExactly("_OTHER", "failed", "failedPoll", "get", "joined", "slow");
    assertThat(seen.histogram("server.duration").where("operation", "_OTHER").count())
        .isEqualTo(FLOOD);
    assertThat(seen.spans().named("_OTHER").values("weft.original_name")).contains("madeUp0");
  }
}
