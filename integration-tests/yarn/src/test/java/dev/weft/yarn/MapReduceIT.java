package dev.weft.yarn;

import static dev.weft.testing.Fork.patiently;
import static dev.weft.yarn.Recorded.things;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.Jvm;
import dev.weft.testing.Project;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Real jobs, each with one planted fault, on HDFS and two NodeManagers. Weft is set up as in
 * docs/rollout.md, so what the AM and the tasks record comes back through {@code yarn logs}.
 */
@EnabledIfSystemProperty(named = "weft.jobs", matches = "true", disabledReason = "needs -Pjobs")
class MapReduceIT {
  private static final List<String> FINDINGS =
      List.of("stragglers", "failures", "slow_nodes", "slow_calls", "preemptions");

  private static Path home;
  private static Path daemons;
  private static MapReduce mapReduce;

  /** It also warms both nodes, since a NodeManager is truly slow with its first container. */
  private static JobRun first;

  @BeforeAll
  static void start() throws IOException {
    Path clusters = Files.createDirectories(Path.of("target/clusters").toAbsolutePath());
    home = Files.createTempDirectory(clusters, "mapreduce-");
    daemons = home.resolve("telemetry");
    ClusterSpec spec = YarnCluster.of(Hadoop.LATEST, home.resolve("cluster"));
    mapReduce = new MapReduce(MapReduceDemo.rollOut(spec, Project.agentJar(), home));
    first = JobRun.of(6, Map.of());
  }

  @AfterAll
  static void stop() {
    mapReduce.close();
  }

  @Test
  void healthyJobGetsNoFindings() {
    JobRun job = JobRun.of(6, Map.of());

    for (Json run : List.of(job.explained(), job.explainedByDaemons().get("run"))) {
      assertThat(run.get("final_status").text()).isEqualTo("SUCCEEDED");
      FINDINGS.forEach(kind -> assertThat(run.get(kind).items()).as(kind).isEmpty());
    }
  }

  @Test
  void jobHasItsTasksAndTheirAttemptsWithWhatTheyRead() {
    Spans trace = first.trace();
    Span job = things(trace, "mapreduce.job").single();
    Spans maps = things(trace, "mapreduce.attempt").where("task.kind", "map");
    Span reducer = things(trace, "mapreduce.attempt").where("task.kind", "reduce").single();

    assertThat(trace.parentOf(job).name()).isEqualTo("yarn.app " + first.id);
    assertThat(things(trace.childrenOf(job), "mapreduce.task")).hasSize(7);
    assertThat(maps.where("task.input_bytes", 14_000).where("task.input_records", 1000)).hasSize(6);
    assertThat(maps.values("yarn.node")).hasSize(2);
    assertThat(reducer.attributes())
        .containsEntry("task.input_records", 18_000L)
        .containsEntry("task.spill_records", 18_000L)
        .containsKeys("task.shuffle_bytes", "task.gc_ms", "yarn.container");
    assertThat(Instant.ofEpochMilli((Long) reducer.attributes().get("task.shuffle_end_time")))
        .isBetween(reducer.start(), reducer.end());
    assertThat(trace.childrenOf(reducer).names()).contains("shuffle");
    assertThat(trace.childrenOf(reducer).values("weft.lifecycle.phase"))
        .containsExactlyInAnyOrder("waiting for a container", "launching", "running", "committing");
    assertThat(first.seen.counter("weft.rule.path.failures").values("rule")).isEmpty();
  }

  @Test
  void tasksCallsAreBeneathTheirAttemptsAndTheClientsAndTheAmsAreInTheTrace() {
    Spans trace = first.trace();
    Spans ofTasks = nameNodeCalls(first.seen.spans(), "client").where("service.name", "YarnChild");

    assertThat(ofTasks.values("yarn.container.id")).hasSize(7);
    for (Span call : ofTasks) {
      assertThat(call.attribute("yarn.app.id")).isEqualTo(first.id);
      assertThat(trace.parentOf(call).attributes())
          .containsEntry("yarn.container", call.attribute("yarn.container.id"));
      assertThat(trace.childrenOf(call).values("service.name")).containsExactly("NameNode");
    }
    assertThat(nameNodeCalls(trace, "client").values("service.name"))
        .contains("WordCount", "MRAppMaster");
    assertThat(nameNodeCalls(first.seen.spans(), "client").where("service.name", "MRAppMaster"))
        .allMatch(trace::contains);
  }

  @Test
  void stragglerLeadsAndTheReducerThatWaitedForItIsNone() {
    JobRun job = JobRun.of(4, Map.of("fault.slow.map", "2"));

    assertThat(job.findings("stragglers", "id")).containsExactly(job.attempt("m_000002_0"));
    assertThat(job.findings("slow_nodes", "node")).isEmpty();
    assertThat(job.verdict()).contains(job.attempt("m_000002_0"));

    String container = job.containerOf("m_000002_0");
    Json byDaemons = job.explainedByDaemons();
    assertThat(byDaemons.get("run").get("stragglers").items())
        .map(straggler -> straggler.get("id").text())
        .containsExactly(container);
    assertThat(byDaemons.get("verdict").text()).contains("straggler", container);
  }

  @Test
  void retryLeadsThoughTheJobSucceeded() {
    JobRun job = JobRun.of(3, Map.of("fault.failing.map", "1"));

    assertThat(job.explained().get("final_status").text()).isEqualTo("SUCCEEDED");
    assertThat(job.findings("failures", "id")).containsExactly(job.attempt("m_000001_0"));
    assertThat(job.verdict()).contains(job.attempt("m_000001_0"));
  }

  @Test
  void failedJobLeadsWithItsRootCause() {
    JobRun job = JobRun.of(2, Map.of("fault.failing.map", "1", "fault.failing.attempts", "2"));

    assertThat(job.explained().get("final_status").text()).isEqualTo("FAILED");
    assertThat(job.findings("failures", "id"))
        .containsExactlyInAnyOrder(job.attempt("m_000001_0"), job.attempt("m_000001_1"));
    assertThat(job.verdict()).containsIgnoringCase("failed").contains("bad magic");
  }

  @Test
  void nodeThatIsSlowForAllItsTasksLeads() {
    String node = first.trace().where("task.kind", "map").values("yarn.node").iterator().next();

    JobRun job = JobRun.of(6, Map.of("fault.slow.node", node));

    assertThat(job.findings("slow_nodes", "node")).containsExactly(node);
    assertThat(job.verdict()).contains(node);
  }

  @Test
  void slowNameNodeDiskLeads() {
    Hdfs hdfs = mapReduce.cluster().hdfs();
    hdfs.slowEditLog(Duration.ofSeconds(1));
    JobRun job;
    try {
      job = JobRun.of(2, Map.of());
    } finally {
      hdfs.slowEditLog(Duration.ZERO);
    }

    assertThat(job.findings("slow_calls", "name")).isNotEmpty();
    assertThat(job.verdict()).contains("NameNode").containsIgnoringCase("edit");
  }

  private static Spans nameNodeCalls(Spans spans, String side) {
    return spans.ofKind(side).where(span -> span.name().contains("hdfs.protocol.ClientProtocol/"));
  }

  /** A job that has ended, with its aggregated logs and all that was recorded by then. */
  private record JobRun(String id, Path logs, Telemetry seen) {
    static JobRun of(int maps, Map<String, String> faults) {
      MapReduce.FinishedJob job = mapReduce.wordCount(maps, faults);
      Path logs = mapReduce.logs(job);
      patiently()
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> !Telemetry.read(daemons).spans().named("yarn.app " + job.id()).isEmpty());
      return new JobRun(job.id(), logs, Telemetry.read(daemons, telemetryIn(logs)));
    }

    /** The tests' own reader takes nothing but telemetry, and knows its kind by a file's name. */
    private static Path telemetryIn(Path logs) {
      try {
        Path folder = Files.createTempDirectory(home, "containers-");
        List<String> lines = Files.readAllLines(logs);
        for (Map.Entry<String, String> kind :
            Map.of("traces", "Spans", "metrics", "Metrics").entrySet()) {
          String start = "{\"resource" + kind.getValue();
          Files.write(
              folder.resolve("all." + kind.getKey() + ".jsonl"),
              lines.stream().filter(line -> line.startsWith(start)).toList());
        }
        return folder;
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }

    String attempt(String suffix) {
      return id.replace("application", "attempt") + "_" + suffix;
    }

    Spans trace() {
      return seen.spans().inTrace(seen.spans().named("yarn.app " + id).single().traceId());
    }

    Json explained() {
      return Json.parse(Jvm.weft("explain", id, logs, daemons, "--json").succeeded().stdout())
          .get("run");
    }

    /** As if Weft were on no JVM of the application's. The client writes beside the daemons. */
    Json explainedByDaemons() {
      Stream<File> files =
          Stream.of(daemons.toFile().listFiles((folder, name) -> !name.startsWith("WordCount-")));
      Object[] words = Stream.concat(Stream.of("explain", id, "--json"), files).toArray();
      return Json.parse(Jvm.weft(words).succeeded().stdout());
    }

    String containerOf(String suffix) {
      return trace()
          .named("mapreduce.attempt " + attempt(suffix))
          .single()
          .attribute("yarn.container");
    }

    List<String> findings(String kind, String field) {
      return explained().get(kind).items().stream().map(each -> each.get(field).text()).toList();
    }

    /** The first line, with the logs piped in as docs/rollout.md has it. */
    String verdict() {
      Path java = Path.of(System.getProperty("java.home"), "bin", "java");
      String pipe = "cat \"$1\" | \"$2\" -jar \"$3\" explain \"$4\" - \"$5\"";
      Fork explain =
          Fork.start("sh", "-c", pipe, "sh", logs, java, Project.agentJar(), id, daemons);
      assertThat(explain.succeeded().stderr()).doesNotContain("other text");
      return explain.stdout().lines().findFirst().orElseThrow();
    }
  }
}
