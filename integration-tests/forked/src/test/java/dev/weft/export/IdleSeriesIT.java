package dev.weft.export;

import static dev.weft.testing.Fork.patiently;
import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.control.Tree;
import dev.weft.fixtures.export.Applicant;
import dev.weft.prometheus.Http;
import dev.weft.testing.Alone;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

@Alone
@InSuite(Suite.CI)
class IdleSeriesIT {
  private static final String RULES =
      """
      interval: 200ms
      max_idle: 1s
      receivers:
        - {type: file}
        - {type: console, rows: 100}
        - {type: prometheus, port: 0}
        - {type: otlp, endpoint: '%s'}
        - {type: otlp, endpoint: '%s', temporality: delta}
      rules:
        - {time: '**.Applicant#enter', name: enter, limit: 10, attributes: {user: arg0}}
      """;

  /** Thirty users come and go in a limit of ten, and some while both collectors are down. */
  @Test
  void seriesEndMakeRoomAndComeBackAndEveryReceiverAndViewAddsUp() throws Exception {
    try (Collector cumulative = Collector.http();
        Collector delta = Collector.http();
        Fork host =
            jvm(Applicant.class)
                .withRules(RULES.formatted(cumulative.endpoint(), delta.endpoint()))
                .start()) {
      int port = Http.portOf(host);
      for (String queue : List.of("a", "b", "c", "c", "c")) {
        host.ask(queue + " 10 RUNNING DONE");
        patiently().until(() -> !Http.scrape(port).contains("enter_duration"));
        if (queue.equals("b")) {
          cumulative.refuse(503);
          delta.refuse(503);
        }
      }
      cumulative.recover();
      delta.recover();
      host.rewriteRules(
          RULES.formatted(cumulative.endpoint(), delta.endpoint()).replace("1s", "1h"));
      host.awaitStderr("reloaded");
      host.ask("c 1 RUNNING");

      assertThat(Http.scrape(port).lines())
          .filteredOn(line -> line.startsWith("enter_duration_seconds_count"))
          .singleElement()
          .asString()
          .endsWith("user=\"c-0\"} 7");
      Tree rule = json("status", host.pid()).get("rules").items().get(0);
      assertThat(rule.get("calls").integer()).isEqualTo(101);
      assertThat(rule.get("series").integer()).isEqualTo(1);
      List<Tree> rows = json("top", host.pid(), "--interval", "100ms").get("series").items();
      assertThat(rows.stream().mapToLong(row -> row.get("calls").integer()).sum()).isEqualTo(101);
      assertThat(rows).allMatch(row -> row.get("rate").number() == 0);
      for (Collector collector : List.of(cumulative, delta)) {
        collector.await(seen -> seen.histogram("enter.duration").count() >= 101);
      }
      host.finish().succeeded();

      for (Telemetry seen : List.of(host.telemetry(), cumulative.telemetry(), delta.telemetry())) {
        assertThat(seen.histogram("enter.duration").count()).isEqualTo(101);
        assertThat(seen.histogram("enter.duration").where("user", "c-0").count()).isEqualTo(7);
        assertThat(seen.histogram("enter.duration").values("user")).hasSize(30);
        assertThat(seen.counter("weft.receiver.dropped").count()).isZero();
      }
      assertThat(host.messages())
          .filteredOn(line -> line.contains("Applicant.enter"))
          .map(line -> Long.parseLong(line.split(" +", -1)[1]))
          .satisfies(counts -> assertThat(counts.stream().mapToLong(n -> n).sum()).isEqualTo(101));
      Path page = host.folder().resolve("report.html");
      weft("report", host.output(), "-o", page).succeeded();
      assertThat(Files.readString(page)).containsPattern("\"c-0\"\\}[^}]*\"count\":7\\b");
    }
  }

  @Test
  void routesOfAFlowEndTooAndItsOverflowKeepsTheQueue() throws Exception {
    String rules =
        """
        interval: 200ms
        max_idle: 1s
        receivers: [{type: file}, {type: prometheus, port: 0}]
        rules:
          - flow: '**.Applicant#new'
            name: desk
            item: this
            to: {method: '**.Applicant#enter'}
            attributes: {queue: this.queue, user: this.user}
            limit: 4
        """;
    try (Fork host = jvm(Applicant.class).withRules(rules).start()) {
      int port = Http.portOf(host);
      for (String command : List.of("a 10 DONE", "b 2 DONE", "a 1 DONE")) {
        host.ask(command);
        patiently().until(() -> !Http.scrape(port).contains("\ndesk_"));
      }

      Telemetry seen = host.finish().succeeded().telemetry();
      assertThat(seen.counter("desk.sent").count()).isEqualTo(13);
      assertThat(seen.counter("desk.sent").without("user").where("queue", "a").count())
          .isEqualTo(6);
      assertThat(seen.histogram("desk.wait").count()).isEqualTo(13);
      assertThat(seen.histogram("desk.wait").where("user", "a-0").count()).isEqualTo(2);
      assertThat(seen.histogram("desk.wait").values("user")).contains("b-0", "b-1");
      assertThat(seen.gauge("desk.backlog").count()).isZero();
      assertThat(weft("flow", host.output()).succeeded().stdout())
          .contains("past the rule's limit");
    }
  }

  private static Tree json(Object... command) throws Exception {
    Object[] arguments = Arrays.copyOf(command, command.length + 1);
    arguments[command.length] = "--json";
    return Tree.parse(weft(arguments).succeeded().stdout());
  }
}
