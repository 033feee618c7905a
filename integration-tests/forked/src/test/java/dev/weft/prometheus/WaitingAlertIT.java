package dev.weft.prometheus;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weft.docs.CodeBlock;
import dev.weft.fixtures.export.Applicant;
import dev.weft.testing.Fork;
import dev.weft.testing.Programs;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import java.io.IOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A real Prometheus runs the manual's alerts, with ten minutes of waiting cut to a second. */
class WaitingAlertIT {
  private static final String RULES =
      """
      receivers: [{type: prometheus, port: 0}]
      rules:
        - lifecycle: '**.Applicant#enter'
          name: yarn.am
          id: this.id
          state: this.state
          end: FINISHED
          attributes: {queue: this.queue, user: this.user}
      """;
  private static final String CONFIG =
      """
      global: {scrape_interval: 2s, evaluation_interval: 1s}
      rule_files: [alerts.yml]
      scrape_configs: [{job_name: weft, static_configs: [{targets: ['127.0.0.1:%d']}]}]
      """;

  @Test
  void alertNamesTheQueueOfAnApplicationThatWaitsPastTheLimitOfSeries() throws Exception {
    Path server = Programs.require("prometheus");
    try (Fork host = jvm(Applicant.class).withRules(RULES).start()) {
      host.ask("root.busy 2100 RUNNING");
      Http.scrape(Http.portOf(host));
      host.ask("root.starved 1 SCHEDULED");
      assertThat(Http.scrape(Http.portOf(host)))
          .contains(
              "yarn_am_state_current{otel_metric_overflow=\"true\",queue=\"root.starved\","
                  + "state=\"SCHEDULED\"} 1");

      int port = Http.freePort();
      Path folder = Scratch.folder();
      Files.writeString(folder.resolve("prometheus.yml"), CONFIG.formatted(Http.portOf(host)));
      Files.writeString(folder.resolve("alerts.yml"), alerts().replace("> 600", "> 1"));
      List<Object> command =
          List.of(
              server,
              "--config.file=prometheus.yml",
              "--storage.tsdb.path=data",
              "--web.listen-address=127.0.0.1:" + port);
      try (Fork unused = Fork.start(command, folder, Map.of())) {
        JsonNode firing =
            Fork.patiently().ignoreExceptions().until(() -> alertsOn(port), all -> !all.isEmpty());

        assertThat(firing).hasSize(1);
        assertThat(firing.at("/0/labels/alertname").asText()).isEqualTo("ApplicationMasterWaiting");
        assertThat(firing.at("/0/labels/queue").asText()).isEqualTo("root.starved");
        assertThat(firing.at("/0/state").asText()).isEqualTo("firing");
      }
    }
  }

  private static JsonNode alertsOn(int port) throws IOException, InterruptedException {
    String answer = Http.get(port, "/api/v1/alerts", BodyHandlers.ofString());
    return new ObjectMapper().readTree(answer).at("/data/alerts");
  }

  private static String alerts() {
    return CodeBlock.in(Project.file("docs/prometheus.md")).stream()
        .map(CodeBlock::text)
        .filter(text -> text.startsWith("groups:"))
        .findFirst()
        .orElseThrow();
  }
}
