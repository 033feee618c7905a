package dev.weft.yarn;

import static dev.weft.testing.Fork.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Numbers;
import dev.weft.testing.Project;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The hdfs pack on a real NameNode and two DataNodes: healthy, with a slow disk, then flooded. */
@InSuite(Suite.CI)
class HdfsIT {
  private static final String PROTOCOL = "org.apache.hadoop.hdfs.protocol.ClientProtocol/";
  private static final Duration SLOW_SYNC = Duration.ofMillis(1200);
  private static final int FILE_SIZE = 3_000_000;
  private static final int PACKET_SIZE = 65_536;

  private static Workspace workspace;
  private static Jvm client;
  private static Telemetry healthy;
  private static Telemetry seen;
  private static Map<String, Object> hadoopsLocks;
  private static List<Map<String, Object>> hadoopsDataNodes;
  private static Map<String, Object> hadoopsRpc;

  @BeforeAll
  static void run() throws IOException {
    workspace = new Workspace("hdfs", Hadoop.LATEST);
    Path rules = workspace.rules("include: [hdfs]\ninterval: 1s");
    String port = String.valueOf(Ports.free());
    ClusterSpec spec =
        workspace
            .cluster()
            .hdfsAlone()
            .dataNodes(2)
            .set("dfs.replication", "2")
            .agent(Project.agentJar(), rules, Role.NAME_NODE, Role.DATA_NODE)
            .set("fs.defaultFS", "hdfs://127.0.0.1:" + port)
            .set("ipc." + port + ".backoff.enable", "true")
            .set("dfs.namenode.handler.count", "3")
            .set("ipc.server.handler.queue.size", "1")
            .set("dfs.namenode.lock.detailed-metrics.enabled", "true");
    try (YarnCluster cluster = spec.start()) {
      Hdfs hdfs = cluster.hdfs();
      List<String> agent = List.of("-javaagent:" + Project.agentJar() + "=" + rules);
      client = cluster.run("client", agent, List.of(), List.of("dev.weft.yarn.hdfs.HdfsConsole"));
      ask("alice mkdirs /a 30");
      ask("bob mkdirs /b 5");
      ask("carol copy /file " + FILE_SIZE);
      healthy =
          await(
              now ->
                  now.gauge("hdfs.namenode.load.calls.by.user").where("user", "carol").count() > 0
                      && served(now, "mkdirs").count() == 35);

      hdfs.slowEditLog(SLOW_SYNC);
      ask("dave mkdirs /slow 1");
      ask("erin roll");
      hdfs.slowEditLog(Duration.ZERO);
      ask("frank flood");
      await(now -> called(now, "setPermission").count() >= 50);

      hdfs.slowEditLog(Duration.ofSeconds(4));
      send("grace mkdirs /abandoned 1");
      hdfs.nameNode().jvm().awaitLog("src=/abandoned0");
      client.kill();
      await(now -> served(now, "mkdirs").count() == 37);
      hdfs.slowEditLog(Duration.ZERO);

      hadoopsLocks = hdfs.nameNode().jmx("Hadoop:service=NameNode,name=FSNamesystem");
      hadoopsRpc = hdfs.nameNode().jmx("Hadoop:service=NameNode,name=RpcActivityForPort" + port);
      hadoopsDataNodes =
          hdfs.dataNodes().stream()
              .map(node -> node.jmx("Hadoop:service=DataNode,name=DataNodeActivity*"))
              .toList();
    }
    seen = workspace.telemetry();
  }

  @Test
  void healthyRunBlamesNoLockAndNoSync() {
    // On a busy machine a first call can be slow, while classes load. Its waits are not.
    assertThat(healthy.spans().where("weft.slow", true).names())
        .doesNotContain("lock wait", "edit-log sync");
    assertThat(healthy.logs().named("weft.stuck")).isEmpty();
    assertThat(healthy.counter("rpc.server.backoff.refused").count()).isZero();
    assertThat(served(healthy, "mkdirs").values("rpc.status_code")).containsExactly("SUCCESS");
  }

  @Test
  void callersTraceShowsThatTheTimeWentToTheEditLog() {
    Spans spans = seen.spans();
    Span server = spans.ofKind("server").where("user.name", "dave").single();
    Span caller = spans.parentOf(server);
    Span sync = spans.childrenOf(server).named("edit-log sync").single();

    assertThat(caller.name()).isEqualTo(PROTOCOL + "mkdirs");
    assertThat(sync.duration()).isBetween(SLOW_SYNC, server.duration());
    assertThat(server.duration()).isLessThan(caller.duration());
    assertThat(server.attribute("weft.slow")).isEqualTo("true");
    assertThat(spans.childrenOf(server).names()).contains("lock wait");
  }

  @Test
  void slowJournalIsToldFromTheSoundOne() {
    Histogram journals = seen.histogram("hdfs.namenode.journal.duration");
    Histogram slow = journals.where("journal", "dev.weft.yarn.hdfs.SlowJournal$Segment");
    Histogram sound = journals.where(series -> series.attribute("journal").endsWith("/current"));

    assertThat(slow.max()).isGreaterThanOrEqualTo(4);
    assertThat(sound.count()).isGreaterThan(35);
    assertThat(sound.sum()).isLessThan(slow.sum());
    assertThat(seen.histogram("hdfs.namenode.editlog.sync.duration").max()).isGreaterThan(4);
  }

  @Test
  void longHoldIsBeneathItsCallAndItsVictimsShowTheirWait() {
    Span hold =
        seen.spans().named("hdfs.namenode.lock.hold").where("operation", "rollEditLog").single();

    assertThat(hold.duration()).isGreaterThan(SLOW_SYNC);
    assertThat(seen.spans().parentOf(hold).name()).isEqualTo(PROTOCOL + "rollEdits");
    assertThat(
            seen.histogram("hdfs.namenode.call.lock_wait").where("operation", "getFileInfo").max())
        .isGreaterThan(0.5);
    assertThat(seen.gauge("hdfs.namenode.load.write_lock.by.user").where("user", "erin").value())
        .isCloseTo(hold.duration().toNanos() / 1e9, within(0.001));
  }

  @Test
  void lockHoldsAreHadoopsOwn() {
    Histogram holds = seen.histogram("hdfs.namenode.lock.hold").where("operation", "mkdirs");

    assertThat(holds.count())
        .isEqualTo(37)
        .isEqualTo(number(hadoopsLocks, "FSNWriteLockMkdirsNanosNumOps"));
    assertThat(holds.values("lock.exclusive")).containsExactly("true");
  }

  @Test
  void heaviestUsersAndCallersAreNamed() {
    Numbers users = healthy.gauge("hdfs.namenode.load.calls.by.user");
    Numbers callers = healthy.gauge("hdfs.namenode.load.calls.by.caller");

    assertThat(users.where("user", "alice").count()).isEqualTo(30);
    assertThat(users.where("user", "bob").count()).isEqualTo(5);
    assertThat(callers.where("caller", "job-of-alice").count()).isEqualTo(30);
  }

  @Test
  void dataNodesBytesAndTimesAreHadoopsOwn() {
    Histogram disk = seen.histogram("hdfs.datanode.disk.duration");

    assertThat(seen.counter("hdfs.datanode.write.size").count())
        .isEqualTo(2 * FILE_SIZE)
        .isEqualTo(ofDataNodes("BytesWritten"));
    assertThat(seen.histogram("hdfs.datanode.read.size").sum())
        .isEqualTo((double) ofDataNodes("BytesRead"));
    assertThat(seen.histogram("hdfs.datanode.send.network").count())
        .isPositive()
        .isEqualTo(ofDataNodes("SendDataPacketBlockedOnNetworkNanosNumOps"));
    assertThat(
            disk.where(series -> series.attribute("code.function.name").contains(".sync")).count())
        .isPositive()
        .isEqualTo(ofDataNodes("FsyncNanosNumOps"));
    assertThat(disk.values("volume")).hasSize(2).allMatch(volume -> volume.contains("/dfs/data"));
  }

  @Test
  void onlyTheFirstDataNodeOfAPipelineTimesTheNext() {
    Histogram mirrored = seen.histogram("hdfs.datanode.mirror.duration");
    Histogram acknowledged = seen.histogram("hdfs.datanode.ack.round_trip");

    assertThat(acknowledged.count())
        .isPositive()
        .isEqualTo(ofDataNodes("PacketAckRoundTripTimeNanosNumOps"));
    assertThat(acknowledged.max()).isStrictlyBetween(0.0, (double) Fork.PATIENCE.toSeconds());
    assertThat(mirrored.count()).isGreaterThanOrEqualTo(FILE_SIZE / PACKET_SIZE);
    assertThat(mirrored.values("process.pid"))
        .hasSize(1)
        .isEqualTo(acknowledged.values("process.pid"));
  }

  @Test
  void refusedCallsAreCountedAndAsynchronousClientsSeeTheirOwnFailures() {
    Histogram flood = called(seen, "setPermission");

    assertThat(seen.counter("rpc.server.backoff.refused").count())
        .isPositive()
        .isEqualTo(number(hadoopsRpc, "RpcClientBackoff"));
    assertThat(flood.values("rpc.status_code")).doesNotContain("SUCCESS");
    assertThat(flood.without("error.type")).isEmpty();
  }

  @Test
  void replyThatItsClientDidNotWaitForIsDropped() {
    Span call = seen.spans().ofKind("server").where("user.name", "grace").single();

    assertThat(call.attribute("rpc.status_code")).isEqualTo("DROPPED");
    assertThat(call.failed()).isTrue();
  }

  @Test
  void everyPathResolvesAndNoCallIsLost() {
    assertThat(seen.gauge("weft.rule.state").where("state", "failed")).isEmpty();
    assertThat(seen.counter("weft.rule.path.failures").values("rule")).isEmpty();
    assertThat(seen.counter("weft.rule.dropped").values("reason"))
        .allMatch(reason -> reason.contains("traces_per_second"));
  }

  private static Histogram served(Telemetry telemetry, String method) {
    return telemetry.histogram("rpc.server.call.duration").where("rpc.method", PROTOCOL + method);
  }

  private static Histogram called(Telemetry telemetry, String method) {
    return telemetry.histogram("rpc.client.call.duration").where("rpc.method", PROTOCOL + method);
  }

  private static long ofDataNodes(String attribute) {
    return hadoopsDataNodes.stream().mapToLong(bean -> number(bean, attribute)).sum();
  }

  private static long number(Map<String, Object> bean, String attribute) {
    assertThat(bean).containsKey(attribute);
    return ((Number) bean.get(attribute)).longValue();
  }

  private static Telemetry await(Predicate<Telemetry> condition) {
    return patiently().pollInterval(Duration.ofSeconds(1)).until(workspace::telemetry, condition);
  }

  private static void ask(String line) throws IOException {
    send(line);
    client.awaitLog("done: " + line);
  }

  private static void send(String line) throws IOException {
    OutputStream stdin = client.process().getOutputStream();
    stdin.write((line + "\n").getBytes(UTF_8));
    stdin.flush();
  }
}
