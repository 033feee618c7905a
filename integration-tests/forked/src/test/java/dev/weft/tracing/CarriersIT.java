package dev.weft.tracing;

import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.locationOf;
import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A service in the middle of a trace, with headers in several forms. */
class CarriersIT {
  private static final String TRACE = "11111111111111111111111111111111";
  private static final String PARENT = "00-" + TRACE + "-2222222222222222-01";
  private static final String RULES =
      """
      include: [executors]
      rules:
        - {trace: "**$Relay#serve", name: serve, kind: server, carrier: arg1, span: arg0}
        - {trace: "**$Relay#send", name: send, kind: client, carrier: arg0}
        - {trace: "**$Relay#unwrap", name: unwrap, kind: server, carrier: arg0}
      """;

  private static Fork host;

  static final class Request {
    public String getHeader(String name) {
      return name.equals("traceparent") ? PARENT : "from=request";
    }
  }

  static final class Envelope {}

  static final class Relay {
    public static void main(String[] arguments) {
      serve("map", Map.of("TraceParent", List.of(PARENT), "TRACESTATE", List.of("a=1", "b=2")));
      serve("request", new Request());
      serve("unsampled", Map.of("traceparent", PARENT.replace("-01", "-00"), "tracestate", "c=3"));
      serve("malformed", Map.of("traceparent", "none", "tracestate", "d=4"));
      serve("two lines", Map.of("traceparent", PARENT, "tracestate", "e=5\r\nCookie: f"));
      unwrap(new Envelope());
      unwrap(new Envelope());
    }

    static void serve(String name, Object request) {
      Map<String, String> headers =
          new HashMap<>(Map.of("Traceparent", "old", "TraceState", "old"));
      if (name.equals("map")) {
        CompletableFuture.runAsync(() -> send(headers)).join();
      } else {
        send(headers);
      }
      System.out.println(name + " " + new TreeMap<>(headers));
    }

    static void send(Map<String, String> headers) {}

    static void unwrap(Envelope envelope) {}
  }

  @BeforeAll
  static void run() {
    host = jvm(Relay.class).withRules(RULES).runToExit().succeeded();
  }

  @Test
  void headersInAnyLetterCaseAndBehindAMethodJoinTheCallersTrace() {
    for (String name : List.of("map", "request")) {
      Span server = host.telemetry().spans().named(name).single();

      assertThat(server.traceId()).isEqualTo(TRACE);
      assertThat(server.parentId()).isEqualTo("2222222222222222");
    }
  }

  @Test
  void traceStateIsPassedOnAndExportedUnlessItOrItsParentIsMalformed() {
    assertThat(host.stdout().lines().map(line -> line.replaceAll("00-\\w+-\\w+-", "")))
        .containsExactly(
            "map {traceparent=01, tracestate=a=1,b=2}",
            "request {traceparent=01, tracestate=from=request}",
            "unsampled {traceparent=00, tracestate=c=3}",
            "malformed {traceparent=01}",
            "two lines {traceparent=01}");
    assertThat(host.telemetry().spans().named("map").single().proto().getTraceState())
        .isEqualTo("a=1,b=2");
  }

  @Test
  void carrierThatCannotBeReadIsToldOnceAndCounted() {
    assertThat(host.messages())
        .filteredOn(line -> line.contains("carrier"))
        .singleElement()
        .asString()
        .contains("rule unwrap: the carrier arg0, a " + Envelope.class.getName(), "is not a Map");
    assertThat(host.telemetry().counter("weft.rule.dropped").where("rule", "unwrap").count())
        .isEqualTo(2);
  }

  @Test
  void checkFindsItBeforehandAndDoubtsNoOther() {
    Fork check =
        weft("check", host.folder().resolve("rules.yaml"), "--classpath", locationOf(Relay.class));

    assertThat(check.stdout().lines().filter(line -> line.matches(" *(warning|fault):.*")))
        .singleElement()
        .asString()
        .contains("the carrier arg0, a " + Envelope.class.getName(), "is not a Map");
  }
}
