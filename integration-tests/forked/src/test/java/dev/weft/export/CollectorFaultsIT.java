package dev.weft.export;

import static dev.weft.export.Mills.calls;
import static dev.weft.export.Mills.mill;
import static dev.weft.export.Mills.spans;
import static dev.weft.testing.Fork.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Alone;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectorFaultsIT {
  private static final String HTTP = "http/protobuf";
  private static final String GRPC = "grpc";

  @ParameterizedTest
  @ValueSource(strings = {HTTP, GRPC})
  @Alone
  void burstOfTenThousandSpansLosesNone(String protocol) {
    try (Collector collector = Collector.start(protocol);
        Fork host =
            mill(collector.receiver(), "{type: file}").withArguments("burst 10000").start()) {
      Telemetry seen = collector.await(now -> spans(now, "sent", "otlp") == 10_000);
      host.finish().succeeded();

      assertThat(seen.spans().size()).isEqualTo(10_000);
      assertThat(seen.spans().values("serial")).hasSize(10_000);
      assertThat(host.telemetry().spans().size()).isEqualTo(10_000);
      assertThat(host.messages()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {HTTP, GRPC})
  @Alone
  void shortLivedJvmDeliversAtExit(String protocol) {
    try (Collector collector = Collector.start(protocol)) {
      Fork host = mill(collector.receiver()).withArguments("burst 3").runToExit().succeeded();

      assertThat(host.messages()).isEmpty();
      assertThat(collector.telemetry().spans()).hasSize(3);
      assertThat(calls(collector.telemetry())).isEqualTo(3);
    }
  }

  /** Side by side, so that they take one minute between them. */
  @Test
  @InSuite(Suite.CI)
  void minuteOfOutageAtTwoHundredSpansASecondLosesNone() {
    List<Consumer<Collector>> faults =
        List.of(
            Collector::goDown,
            Collector::hang,
            it -> it.refuse(429, Duration.ofSeconds(2)),
            it -> it.refuse(503));
    // All listen before any goes down, or a later one could be given its port.
    List<Collector> collectors =
        Stream.of(HTTP, GRPC)
            .flatMap(protocol -> faults.stream().map(fault -> Collector.start(protocol)))
            .toList();
    List<Outage> outages = new ArrayList<>();
    try {
      for (int i = 0; i < collectors.size(); i++) {
        outages.add(Outage.start(collectors.get(i), faults.get(i % faults.size())));
      }
      for (Outage outage : outages) {
        outage.host.awaitStdout("made 12000");
        assertThat(outage.collector.telemetry().spans()).isEmpty();
        outage.collector.recover();
      }
      for (Outage outage : outages) {
        outage.host.awaitStderr("working again");
        patiently()
            .pollInterval(Duration.ofMillis(500))
            .until(() -> spans(outage.collector.telemetry(), "sent", "otlp") == 12_000);
        outage.host.finish().succeeded();
        Telemetry seen = outage.collector.telemetry();

        assertThat(seen.spans().size()).isEqualTo(12_000);
        assertThat(seen.spans().values("serial")).hasSize(12_000);
        assertThat(calls(seen)).isEqualTo(12_000);
        assertThat(outage.host.messages()).hasSize(2);
      }
    } finally {
      outages.forEach(Outage::close);
    }
  }

  @Test
  @Alone
  void millionSpansInASmallHeapAreEachDeliveredOrCounted() {
    try (Collector collector = Collector.http()) {
      collector.hang();
      try (Fork host =
          mill(collector.receiver()).withFlags("-Xmx64m", "-XX:+ExitOnOutOfMemoryError").start()) {
        assertThat(host.ask("burst 1000000")).isEqualTo("made 1000000");
        collector.recover();
        collector.await(
            now -> spans(now, "sent", "otlp") + spans(now, "dropped", "otlp") >= 1_000_000);
        host.finish().succeeded();

        Telemetry seen = collector.telemetry();
        long dropped = spans(seen, "dropped", "otlp");
        assertThat(seen.spans().size() + dropped).isEqualTo(1_000_000);
        assertThat(calls(seen)).isEqualTo(1_000_000);
        assertThat(host.stderr()).contains("dropped " + dropped + " of 1000000 spans");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({HTTP + ",0", GRPC + ",7"})
  @Alone
  void hungCollectorHoldsUpExitByAtMostTwoSeconds(String protocol, int exitCode) {
    try (Collector collector = Collector.start(protocol)) {
      collector.hang();
      try (Fork host = mill(collector.receiver(), collector.receiver()).start()) {
        host.ask("burst 100");
        patiently().until(() -> collector.requests().size() >= 2);

        Instant asked = Instant.now();
        (exitCode == 0 ? host : host.send("exit " + exitCode)).finish();

        assertThat(Duration.between(asked, Instant.now()))
            .isLessThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(host.exitCode()).isEqualTo(exitCode);
        assertThat(host.messages())
            .filteredOn(line -> line.contains("dropped 100 of 100 spans"))
            .hasSize(2);
      }
    }
  }

  @Test
  @Alone
  void retryAfterIsHonoured() {
    try (Collector collector = Collector.http()) {
      collector.refuse(503, Duration.ofSeconds(2));
      try (Fork host = mill(spansOnly(collector.endpoint())).withArguments("burst 1").start()) {
        patiently().until(() -> collector.requests().size() >= 2);

        List<Collector.Request> tries = collector.requests();
        assertThat(Duration.between(tries.get(0).time(), tries.get(1).time()))
            .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(host.messages()).singleElement().asString().contains("answered HTTP 503");
      }
    }
  }

  @Test
  @Alone
  void refusalsAreNotRetriedAndTakeOneLineBetweenThem() {
    try (Collector collector = Collector.http();
        Fork host = mill(spansOnly(collector.endpoint())).start()) {
      List<Runnable> faults =
          List.of(
              () -> collector.refuse(400),
              () -> collector.refuse(413),
              () -> collector.acceptPartly(1, "too old"));
      for (Runnable fault : faults) {
        int before = collector.requests().size();
        fault.run();
        host.ask("burst 1");
        patiently().until(() -> collector.requests().size() > before);
      }
      host.finish().succeeded();

      assertThat(collector.requests()).hasSize(3);
      assertThat(host.messages())
          .satisfiesExactly(
              first ->
                  assertThat(first).contains(collector.endpoint() + "/v1/traces answered HTTP 400"),
              last -> assertThat(last).endsWith("dropped 3 of 3 spans"));
    }
  }

  @Test
  @Alone
  void httpSentToTheGrpcPortNamesTheUrlAndTheCure() {
    try (Collector collector = Collector.grpc();
        Fork host = mill(spansOnly(collector.endpoint() + "/")).withArguments("burst 1").start()) {
      assertThat(host.awaitStderr("receiver otlp"))
          .contains(collector.endpoint() + "/v1/traces", "set protocol: grpc");
      host.finish().succeeded();
    }
  }

  private static String spansOnly(String endpoint) {
    return "{type: otlp, signals: [spans], endpoint: '" + endpoint + "'}";
  }

  private record Outage(Collector collector, Fork host) {
    static Outage start(Collector collector, Consumer<Collector> fault) {
      fault.accept(collector);
      return new Outage(
          collector, mill(collector.receiver()).withArguments("steady 12000 200").start());
    }

    void close() {
      host.close();
      collector.close();
    }
  }
}
