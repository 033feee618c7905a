package dev.weft.prometheus;

import static dev.weft.testing.Jvm.jvm;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weft.docs.CodeBlock;
import dev.weft.sim.Simulator;
import dev.weft.testing.Alone;
import dev.weft.testing.Fork;
import dev.weft.testing.Programs;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fusesource.leveldbjni.JniDBFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A real Prometheus scrapes the simulator, whose store has been made slow. */
@Alone
class PrometheusIT {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String WAITING =
      "(?s).*yarn_am_state_oldest_seconds\\{queue=\"root.adhoc\",state=\"SCHEDULED\".*";
  private static final String SLOW = "{code_function_name=~'.*storeContainerLaunched'}";

  /** Valid to Weft, and all of it would be refused by Prometheus as it is. */
  private static final String RULES =
      """
      include: ['%s']
      receivers: [{type: prometheus, port: 0}]
      rules:
        - time: dev.weft.sim.nm.ContainerStore#removeContainer
          name: odd-name
          constants: {le: x, 1st: "a\\"} 1\\n# EOF\\\\é", a.b: one, a_b: two}
        - time: dev.weft.sim.nm.ContainerStore#removeContainer
          name: odd.name
      """;

  private static Path promtool;
  private static Fork simulator;
  private static Fork prometheus;
  private static int port;

  @BeforeAll
  static void scrapeTheSimulator() throws IOException {
    promtool = Programs.require("promtool");
    Path server = Programs.require("prometheus");
    // An included file gives only its rules, and says so if it has more.
    String simulated = Files.readString(Project.file("target-sim/rules.yaml"));
    Path included = write("sim.yaml", simulated.substring(simulated.indexOf("\nrules:")));
    simulator =
        jvm(Simulator.class)
            .withClassPathOf(JniDBFactory.class)
            .withRules(RULES.formatted(included))
            .start();
    Stream.of("resourcemanager", "submit sort root.adhoc ana 1 1").forEach(simulator::ask);
    // With no node yet, the application waits, and the gauge that the manual alerts on has a
    // series.
    Fork.patiently().until(() -> Http.scrape(Http.portOf(simulator)).matches(WAITING));
    Stream.of("nodemanager", "await").forEach(simulator::ask);
    Stream.of("slow storeContainerLaunched 110", "store 20").forEach(simulator::ask);

    port = Http.freePort();
    String config =
        """
        global: {scrape_interval: 2s}
        scrape_configs: [{job_name: weft, static_configs: [{targets: ['127.0.0.1:%d']}]}]
        """;
    prometheus =
        Fork.start(
            server,
            "--config.file=" + write("prometheus.yml", config.formatted(Http.portOf(simulator))),
            "--storage.tsdb.path=data",
            "--enable-feature=exemplar-storage",
            "--web.listen-address=127.0.0.1:" + port);
    Fork.patiently().ignoreExceptions().until(() -> query("up") == 1);
  }

  @AfterAll
  static void stop() {
    Stream.of(prometheus, simulator).filter(fork -> fork != null).forEach(Fork::close);
  }

  @Test
  void histogramQuantileFindsTheInjectedDelay() throws Exception {
    String median =
        "histogram_quantile(0.5, sum by (le) (yarn_nm_store_duration_seconds_bucket%s))";

    assertThat(query(median.formatted(SLOW))).isBetween(0.1, 0.2);
    assertThat(query(median.formatted(SLOW.replace("=~", "!~")))).isLessThan(0.05);
    assertThat(query("yarn_nm_store_duration_seconds_count" + SLOW)).isEqualTo(22);
  }

  @Test
  void slowCallArrivesAsAnExemplar() throws Exception {
    JsonNode exemplars = api("query_exemplars", "yarn_nm_store_duration_seconds_bucket" + SLOW);

    assertThat(exemplars.at("/0/exemplars/0/labels/trace_id").asText()).matches("[0-9a-f]{32}");
    assertThat(exemplars.at("/0/exemplars/0/value").asDouble()).isGreaterThan(0.1);
  }

  @Test
  void awkwardNamesAndLabelsArriveWhole() throws Exception {
    JsonNode labels = api("query", "odd_name_duration_seconds_count").at("/result/0/metric");

    assertThat(labels.get("key_1st").asText()).isEqualTo("a\"} 1\n# EOF\\é");
    assertThat(labels.get("a_b").asText()).isEqualTo("one;two");
    assertThat(query("odd_name_duration_2_seconds_count")).isGreaterThanOrEqualTo(20);
  }

  @Test
  void promtoolAcceptsThePage() throws Exception {
    try (Fork check = Fork.start(promtool, "check", "metrics")) {
      check.send(Http.scrape(Http.portOf(simulator))).finish().succeeded();
    }
  }

  @Test
  void promtoolAcceptsTheManualsQueriesAndAlerts() throws Exception {
    List<Map<String, String>> recordings =
        Stream.of(queries().split("\n\n"))
            .map(query -> Map.of("record", "q" + Math.abs((long) query.hashCode()), "expr", query))
            .toList();
    var groups = Map.of("groups", List.of(Map.of("name", "queries", "rules", recordings)));
    Path queries = write("queries.yml", JSON.writeValueAsString(groups));

    try (Fork check =
        Fork.start(promtool, "check", "rules", queries, write("alerts.yml", alerts()))) {
      assertThat(check.finish().succeeded().stdout()).containsPattern("(?s)(SUCCESS: [1-9].*){2}");
    }
  }

  @Test
  void theManualNamesOnlyMetricsThatAreServed() throws Exception {
    String page = Http.scrape(Http.portOf(simulator));

    assertThat(
            Pattern.compile("\\b(yarn|rpc_server|weft)_\\w+")
                .matcher(queries() + alerts())
                .results())
        .map(MatchResult::group)
        .isNotEmpty()
        .allMatch(name -> page.contains("\n" + name + "{") || page.contains("\n" + name + " "));
  }

  private static String queries() {
    return blockStartingWith("# p99");
  }

  private static String alerts() {
    return blockStartingWith("groups:");
  }

  private static String blockStartingWith(String start) {
    return CodeBlock.in(Project.file("docs/prometheus.md")).stream()
        .map(CodeBlock::text)
        .filter(text -> text.startsWith(start))
        .findFirst()
        .orElseThrow();
  }

  private static double query(String promql) throws IOException, InterruptedException {
    return Double.parseDouble(api("query", promql).at("/result/0/value/1").asText());
  }

  private static JsonNode api(String route, String promql)
      throws IOException, InterruptedException {
    String path = "/api/v1/" + route + "?query=" + URLEncoder.encode(promql, UTF_8);
    return JSON.readTree(Http.get(port, path, BodyHandlers.ofString())).get("data");
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(Scratch.folder().resolve(name), text);
  }
}
