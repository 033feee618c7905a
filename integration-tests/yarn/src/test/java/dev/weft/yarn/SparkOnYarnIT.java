package dev.weft.yarn;

import static dev.weft.yarn.Recorded.things;
import static dev.weft.yarn.SparkJob.DeployMode.CLIENT;
import static dev.weft.yarn.SparkJob.DeployMode.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.testing.Fork;
import dev.weft.testing.Jvm;
import dev.weft.testing.Project;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Real Spark on HDFS and two NodeManagers. Each test has a fault, and a pair of version and deploy
 * mode, of its own, and holds the telemetry against Spark's event log.
 */
@EnabledIfSystemProperty(named = "weft.jobs", matches = "true")
class SparkOnYarnIT {
  private static final String ODD_TASK = "partition " + Orders.ODD_CUSTOMER + " of stage 1";

  private static Path telemetry;
  private static Path applicationRules;
  private static YarnCluster cluster;

  private record Run(String id, int exitCode, Spans spans) {
    String explain(String... flags) {
      Object[] words =
          Stream.concat(Stream.of("explain", id, telemetry), Stream.of(flags)).toArray();
      return Jvm.weft(words).succeeded().stdout();
    }

    String verdict() {
      return explain().lines().findFirst().orElseThrow();
    }

    Json account() {
      return Json.parse(explain("--json")).get("run");
    }

    Spans oddAttempts() {
      return things(spans, "spark.task").where("task.id", ODD_TASK);
    }
  }

  @BeforeAll
  static void startCluster() throws IOException {
    Path clusters = Files.createDirectories(Path.of("target", "clusters").toAbsolutePath());
    Path folder = Files.createTempDirectory(clusters, "spark-");
    telemetry = folder.resolve("telemetry");
    applicationRules = SparkDemo.rules(folder, "spark");
    cluster = SparkDemo.startCluster(Project.agentJar(), folder);
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void stragglerIsPutDownToSkewedData() throws IOException {
    Run run = run(Spark.V3_5, CLUSTER, Orders.SKEWED);

    Map<String, Object> straggler = run.oddAttempts().single().attributes();
    assertThat(straggler).containsEntry("task.shuffle_records", 1500L);
    assertThatTaskWritesAreBeneathIt(run);
    Json found = run.account().get("stragglers").items().get(0);
    assertThat(found.get("id").text()).isEqualTo(straggler.get("weft.lifecycle.id"));
    assertThat(found.get("node").text()).isEqualTo(straggler.get("yarn.node"));
    assertThat(run.account().get("slow_nodes").items()).isEmpty();
    assertThat(run.verdict()).contains("straggler");
  }

  @Test
  void retryIsShownWithItsCause() throws IOException {
    Run run = run(Spark.V3_5, CLIENT, Orders.FLAKY);

    assertThat(run.exitCode).isZero();
    assertThat(run.oddAttempts()).hasSize(2);
    Span failed = things(run.spans, "spark.task").where(Span::failed).single();
    assertThat(run.account().get("final_status").text()).isEqualTo("SUCCEEDED");
    assertThat(run.account().get("failures").items())
        .singleElement()
        .satisfies(
            failure -> {
              assertThat(failure.get("id").text())
                  .isEqualTo(failed.attributes().get("weft.lifecycle.id"));
              assertThat(failure.get("reason").text()).contains("the price list is locked");
            });
    assertThat(run.verdict()).contains("the price list is locked");
  }

  @Test
  void failedJobLeadsWithItsRootCause() throws IOException {
    Run run = run(Spark.V4_0, CLUSTER, Orders.CORRUPT);

    assertThat(run.exitCode).isNotZero();
    // YARN tries the driver twice, and each driver tries the task twice.
    assertThat(things(run.spans, "spark.job").where(Span::failed).names())
        .hasSize(2)
        .doesNotHaveDuplicates();
    assertThat(run.oddAttempts()).hasSize(4).allMatch(Span::failed);
    assertThat(run.account().get("final_status").text()).isEqualTo("FAILED");
    assertThat(run.verdict()).contains("IllegalArgumentException", "cannot bill the order");
  }

  @Test
  void healthyJobGetsNoFindings() throws IOException {
    Run run = run(Spark.V4_0, CLIENT, Orders.EVEN);

    assertThatTaskWritesAreBeneathIt(run);
    Json account = run.account();
    assertThat(account.get("final_status").text()).isEqualTo("SUCCEEDED");
    for (String finding : List.of("stragglers", "failures", "slow_nodes", "preemptions")) {
      assertThat(account.get(finding).items()).as(finding).isEmpty();
    }
    List<Json> path = account.get("critical_path").items();
    assertThat(path).anyMatch(step -> step.get("id").text().contains("_task_"));
    assertThat(path.stream().mapToDouble(step -> step.get("seconds").number()).sum())
        .isCloseTo(account.get("seconds").number(), within(0.1));
  }

  private static Run run(Spark spark, SparkJob.DeployMode mode, Orders orders) throws IOException {
    SparkJob.Outcome outcome =
        new SparkJob(spark, mode, orders)
            .agent(Project.agentJar(), applicationRules)
            .runOn(cluster);
    String id = outcome.applicationId();
    Spans spans =
        Fork.patiently()
            .pollInterval(Duration.ofSeconds(2))
            .until(() -> traceOf(id), trace -> !trace.isEmpty() && lacksNoEntity(trace));
    assertThatTasksAgreeWithSpark(id, spans, outcome.eventLogs());
    Span staging = spans.where("weft.rule", "spark.client.staging").single();
    assertThat(spans.childrenOf(staging).names()).anyMatch(name -> name.endsWith("/create"));
    assertThat(Telemetry.read(telemetry).counter("weft.rule.path.failures").values("rule"))
        .isEmpty();
    return new Run(id, outcome.exitCode(), spans);
  }

  /** Empty until the application's own span has been written. */
  private static Spans traceOf(String id) throws IOException {
    try (Stream<Path> files = Files.list(telemetry)) {
      Path[] traces =
          files.filter(file -> file.toString().endsWith(".traces.jsonl")).toArray(Path[]::new);
      Spans all = Telemetry.read(traces).spans();
      Spans application = all.named("yarn.app " + id);
      return application.isEmpty() ? application : all.inTrace(application.single().traceId());
    }
  }

  private static boolean lacksNoEntity(Spans trace) {
    return trace
        .orphans()
        .where(span -> span.attributes().containsKey("weft.lifecycle.id"))
        .isEmpty();
  }

  private static void assertThatTasksAgreeWithSpark(String id, Spans spans, Path eventLogs)
      throws IOException {
    Spans tasks = things(spans, "spark.task");
    List<SparkEventLog.Task> logged = SparkEventLog.tasksIn(eventLogs);
    assertThat(logged).hasSizeGreaterThan(Orders.FILES);
    assertThat(tasks.where("weft.lifecycle.end", "finished")).hasSameSizeAs(logged);
    for (SparkEventLog.Task task : logged) {
      Span span =
          tasks
              .named("spark.task %s_%s_task_%s".formatted(id, task.attempt(), task.number()))
              .single();
      assertThat(span.attributes()).containsAllEntriesOf(task.details());
      assertThat(span.failed()).isEqualTo(task.failed());
      // Spark posts each event after the moment that the event tells of.
      assertThat(span.start()).isAfter(task.launched().minusMillis(50));
      assertThat(span.end()).isAfter(task.finished().minusMillis(50));
      assertThat(spans.parentOf(span).name()).endsWith("_stage_" + task.stage() + ".0");

      Span container =
          spans.named("yarn.container " + span.attributes().get("yarn.container")).single();
      assertThat(span.attributes())
          .containsEntry("yarn.node", container.attributes().get("yarn.node"));
    }
    assertThat(tasks.values("yarn.node")).hasSize(2);
  }

  private static void assertThatTaskWritesAreBeneathIt(Run run) {
    Spans spans = run.spans;
    Span task = run.oddAttempts().single();
    Span inExecutor = spans.childrenOf(task).where("weft.rule", "spark.executor.task").single();
    assertThat(inExecutor.resource())
        .containsEntry("yarn.container.id", task.attributes().get("yarn.container"));

    Span create =
        spans.childrenOf(inExecutor).where(span -> span.name().endsWith("/create")).single();
    assertThat(spans.childrenOf(create).ofKind("server").single().resource())
        .containsEntry("service.name", "NameNode");
    assertThat(spans.childrenOf(spans.childrenOf(inExecutor).named("commitTask").single()).names())
        .anyMatch(name -> name.endsWith("/rename"));
    assertThat(spans.parentOf(spans.named("commitJob").single()).name())
        .startsWith("spark.driver ");
  }
}
