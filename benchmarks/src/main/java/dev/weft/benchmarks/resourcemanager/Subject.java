package dev.weft.benchmarks.resourcemanager;

import static dev.weft.benchmarks.harness.Ledger.Count.APPLICATIONS;
import static dev.weft.benchmarks.harness.Ledger.Count.CALLS;
import static dev.weft.benchmarks.harness.Ledger.Count.SPANS;

import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Totals;
import dev.weft.benchmarks.harness.Trial;
import dev.weft.benchmarks.resourcemanager.load.Load;
import dev.weft.yarn.ClusterSpec;
import dev.weft.yarn.Hadoop;
import dev.weft.yarn.Jvm;
import dev.weft.yarn.Role;
import dev.weft.yarn.YarnCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One ResourceManager, with or without Weft, and the load generator that plays its cluster. */
final class Subject implements AutoCloseable {
  private static final Pattern READY =
      Pattern.compile(
          "^(\\S+) (\\S+) .*(Transitioned to active state|Web app cluster started)",
          Pattern.MULTILINE);

  /** The launcher tunes Hadoop for short tests. These put back what bears on CPU time. */
  private static final Map<String, String> HADOOP_DEFAULTS =
      Map.of(
          "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "1000",
          "yarn.scheduler.capacity.schedule-asynchronously.scheduling-interval-ms", "5",
          "yarn.resourcemanager.client.thread-count", "50",
          "yarn.resourcemanager.scheduler.client.thread-count", "50",
          "yarn.resourcemanager.resource-tracker.client.thread-count", "50");

  private static final String[] SERVER_JVM = {
    "-XX:TieredStopAtLevel=4",
    "-XX:-UseSerialGC",
    "-XX:+UseG1GC",
    "-Xms1g",
    // A compiler thread that ended would take its CPU time out of sight.
    "-XX:-UseDynamicNumberOfCompilerThreads"
  };

  private final Trial trial;
  private final List<String> nameFlags;
  private final Instant launched;
  private final YarnCluster cluster;
  private @Nullable Jvm load;

  /** Returns once the ResourceManager is active. It owns the trial from here on. */
  Subject(Trial trial, Rules rules, Map<String, String> settings) throws IOException {
    this.trial = trial;
    nameFlags = Load.resolveNodesToLoopback(trial.file("hosts"));
    ClusterSpec spec =
        YarnCluster.of(Hadoop.LATEST, trial.file("cluster"))
            .nodeManagers(0)
            .queues(Load.QUEUES.toArray(String[]::new))
            .resourceManagerStore("LeveldbRMStateStore")
            .jvmFlags(Role.RESOURCE_MANAGER, SERVER_JVM);
    HADOOP_DEFAULTS.forEach(spec::set);
    settings.forEach(spec::set);
    List<String> flags = new ArrayList<>(nameFlags);
    flags.addAll(rules.flags(trial));
    spec.jvmFlags(Role.RESOURCE_MANAGER, flags.toArray(String[]::new));
    launched = Instant.now();
    cluster = spec.start();
  }

  /** By the log's own clock, which is finer than the launcher's polling. */
  double millisToStart() {
    return READY
        .matcher(cluster.resourceManager().log())
        .results()
        .map(line -> LocalDateTime.parse(line.group(1) + "T" + line.group(2).replace(',', '.')))
        .mapToDouble(
            time ->
                (double) Duration.between(launched, time.atZone(ZoneId.systemDefault())).toMillis())
        .max()
        .orElseThrow();
  }

  void startLoad() {
    List<String> flags = new ArrayList<>(nameFlags);
    flags.add(trial.ledger().flag());
    load = cluster.run("load", flags, List.of(Trial.CLASSES), List.of(Load.class.getName()));
  }

  void awaitFirstApplication() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(10));
    while (usage().applications() == 0) {
      if (Instant.now().isAfter(deadline)) {
        throw trial.failure("no application has finished");
      }
      Thread.sleep(500);
    }
  }

  void favourCompilers() throws IOException, InterruptedException {
    Compilers.favourIn(cluster.resourceManager().pid());
    Compilers.favourIn(Objects.requireNonNull(load).pid());
  }

  void endWarmUp() throws IOException {
    OutputStream signal = Objects.requireNonNull(load).process().getOutputStream();
    signal.write('\n');
    signal.flush();
  }

  Usage usage() throws IOException {
    if (load == null || !load.process().isAlive()) {
      throw trial.failure("the load generator has stopped");
    }
    return Usage.of(
        cluster.resourceManager().pid(),
        trial.ledger().get(CALLS),
        trial.ledger().get(APPLICATIONS));
  }

  /** Ends the load and then the ResourceManager, so that Weft's last export has everything. */
  void stop() throws IOException {
    if (load != null) {
      load.process().getOutputStream().close();
      load.process().onExit().join();
    }
    cluster.close();
  }

  /** What Weft made of the load. Call it after {@link #stop}. */
  void reportOnWeft(Report report) throws IOException {
    Totals totals = trial.totals();
    long spans = trial.ledger().get(SPANS);
    long dropped = totals.of("weft.receiver.dropped", "spans");
    report.paragraph(
        "Weft delivered %,d spans, which is %s of those it made."
            .formatted(spans, Report.share(spans, spans + dropped)));
    long counted = totals.of("rpc.server.call.duration", "/nodeHeartbeat");
    long sent = trial.ledger().get(CALLS);
    report.target(
        "Weft counted every heartbeat",
        "%,d of %,d".formatted(counted, sent),
        "all",
        counted == sent);
  }

  @Override
  public void close() {
    cluster.close();
    trial.close();
  }
}
