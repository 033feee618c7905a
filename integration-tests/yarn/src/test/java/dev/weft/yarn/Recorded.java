package dev.weft.yarn;

import static dev.weft.testing.Fork.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Histogram;
import dev.weft.testing.Jvm;
import dev.weft.testing.Numbers;
import dev.weft.testing.Project;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One cluster's rules file, which includes the whole yarn pack, and the folder that it fills. */
record Recorded(Hadoop hadoop, Path home, Path output) {
  static final List<String> DELAYS = List.of("allocation", "launch", "register");

  private static final Duration POLL = Duration.ofSeconds(1);
  private static final String RULES =
      """
      include: [yarn]
      interval: 1s
      receivers:
        - {type: file, dir: '%s'}
        - {type: metrics2, if: {service: ResourceManager}}
      rules:
        - {name: yarn.am, stuck: {SCHEDULED: 2s}}
        # A busy test machine must not trigger the one dump that a minute allows.
        - {name: yarn.event.scheduler, slow: 1m}
      """;

  static Recorded create(String name, Hadoop hadoop) throws IOException {
    Path home = Path.of("target/clusters", name + "-" + hadoop).toAbsolutePath();
    return create(hadoop, home, home.resolve("telemetry"));
  }

  static Recorded create(Hadoop hadoop, Path home, Path output) throws IOException {
    Recorded recorded = new Recorded(hadoop, Files.createDirectories(home), output);
    try (Stream<Path> earlier = Files.list(Files.createDirectories(output))) {
      for (Path file : earlier.toList()) {
        Files.delete(file);
      }
    }
    Files.writeString(recorded.rules(), RULES.formatted(output));
    return recorded;
  }

  /** A cluster that starts with the agent on these roles. */
  ClusterSpec cluster(Role... roles) {
    return YarnCluster.of(hadoop, home.resolve("cluster"))
        .agent(Project.agentJar(), rules(), roles);
  }

  /** Returns once the scheduler has handled a heartbeat under the agent. */
  void attachTo(Daemon resourceManager) {
    Jvm.weft("attach", resourceManager.pid(), rules()).succeeded();
    await(
        seen ->
            seen.histogram("yarn.event.wait")
                    .where("dispatcher", "SchedulerEventDispatcher")
                    .count()
                > 0);
  }

  private Path rules() {
    return home.resolve("rules.yaml");
  }

  Telemetry read() {
    return Telemetry.read(output);
  }

  Telemetry await(Predicate<Telemetry> condition) {
    return patiently().pollInterval(POLL).until(this::read, condition);
  }

  /** Waits until the application has ended, and every parent of its spans has been written. */
  void awaitEnd(Application application) {
    awaitTraces(
        seen -> {
          Spans spans = spansOf(seen, application);
          return !things(spans, "yarn.app").isEmpty() && spans.orphans().isEmpty();
        });
  }

  /** A NodeManager's cleanup of a container can outlast the application by seconds. */
  void awaitWholeTrace(Application ended) {
    awaitTraces(
        seen -> {
          Spans spans = seen.spans();
          String traceId = spans.named("yarn.app " + ended.id()).single().traceId();
          return spans.inTrace(traceId).orphans().isEmpty();
        });
  }

  private void awaitTraces(Predicate<Telemetry> condition) {
    patiently().pollInterval(POLL).pollDelay(Duration.ZERO).until(this::readTraces, condition);
  }

  /** Metrics are most of the folder, and slow to parse again and again. */
  private Telemetry readTraces() throws IOException {
    try (Stream<Path> files = Files.list(output)) {
      return Telemetry.read(
          files.filter(file -> file.toString().endsWith(".traces.jsonl")).toArray(Path[]::new));
    }
  }

  Json explain(Application application) {
    return Json.parse(Jvm.weft("explain", application.id(), output, "--json").succeeded().stdout());
  }

  static Histogram delay(Telemetry seen, String name) {
    return seen.histogram("yarn.am." + name + ".delay");
  }

  /** The spans of the application's own lifecycles: the things, and their states. */
  static Spans spansOf(Telemetry seen, Application application) {
    return seen.spans().where("weft.lifecycle.root", application.id());
  }

  /** The spans that stand for whole things of one rule. */
  static Spans things(Spans spans, String rule) {
    return spans.where(span -> span.name().startsWith(rule + " "));
  }

  /** What the scheduler said while the application waited in SCHEDULED. */
  static List<String> reasons(Telemetry seen, Application application) {
    Span wait =
        spansOf(seen, application).where("weft.rule", "yarn.am").named("SCHEDULED").single();
    return wait.events().stream()
        .map(note -> String.valueOf(note.attributes().get("text")))
        .toList();
  }

  static boolean isReportedStuck(Telemetry seen, Application application) {
    return !seen.logs()
        .named("weft.stuck")
        .where("weft.lifecycle.root", application.id())
        .isEmpty();
  }

  static void assertThatEveryPathResolved(Telemetry seen) {
    Numbers states = seen.gauge("weft.rule.state");
    assertThat(states.where("state", "recording").values("rule")).contains("yarn.event", "yarn.am");
    assertThat(states.where("state", "failed")).isEmpty();
    assertThat(seen.counter("weft.rule.path.failures").values("rule")).isEmpty();
  }
}
