package dev.weft.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weft.testing.Fork;
import dev.weft.testing.Programs;
import dev.weft.testing.Scratch;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Prometheus on loopback, which keeps exemplars and native histograms. */
final class PrometheusServer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final int port = Http.freePort();
  private final Fork fork;

  /** Scrapes each port, as the {@code instance} that is its key. */
  PrometheusServer(Map<String, Integer> ports, String alerts) throws IOException {
    Path folder = Scratch.folder();
    List<?> targets =
        ports.keySet().stream()
            .map(
                name ->
                    Map.of(
                        "targets", List.of("127.0.0.1:" + ports.get(name)),
                        "labels", Map.of("instance", name)))
            .toList();
    String config =
        """
        global: {scrape_interval: 2s, evaluation_interval: 1s}
        rule_files: [alerts.yml]
        scrape_configs: [{job_name: weft, static_configs: %s}]
        """;
    Files.writeString(
        folder.resolve("prometheus.yml"), config.formatted(JSON.writeValueAsString(targets)));
    Files.writeString(folder.resolve("alerts.yml"), alerts);
    List<Object> command =
        List.of(
            Programs.require("prometheus"),
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--enable-feature=exemplar-storage,native-histograms",
            "--web.listen-address=127.0.0.1:" + port);
    fork = Fork.start(command, folder, Map.of());
  }

  /** The first series' value, or NaN if there is none. */
  double number(String promql) throws IOException, InterruptedException {
    return Double.parseDouble(series(promql).at("/0/value/1").asText("NaN"));
  }

  JsonNode series(String promql) throws IOException, InterruptedException {
    return api("query", promql).get("result");
  }

  JsonNode api(String route, String promql) throws IOException, InterruptedException {
    String path = "/api/v1/" + route + "?query=" + URLEncoder.encode(promql, UTF_8);
    return JSON.readTree(Http.get(port, path, BodyHandlers.ofString())).get("data");
  }

  @Override
  public void close() {
    fork.close();
  }
}
