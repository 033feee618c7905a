package dev.weft.benchmarks.throughput;

import dev.weft.benchmarks.harness.Ledger;
import dev.weft.benchmarks.harness.Report;
import dev.weft.benchmarks.harness.Run;
import dev.weft.benchmarks.harness.Sample;
import dev.weft.benchmarks.harness.Suite;
import dev.weft.benchmarks.harness.Trial;
import dev.weft.benchmarks.throughput.SaturatedDaemon.Rates;
import dev.weft.benchmarks.throughput.load.FileOperations;
import dev.weft.benchmarks.throughput.load.Heartbeats;
import dev.weft.yarn.ClusterSpec;
import dev.weft.yarn.Hadoop;
import dev.weft.yarn.Role;
import dev.weft.yarn.YarnCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Two daemons, one with Weft, take turns at having the whole machine. */
public final class ThroughputSuite implements Suite {
  private static final String RESOURCE_MANAGER = "resourcemanager";
  private static final String NAME_NODE = "namenode";
  private static final String[] SERVER_JVM = {
    "-XX:TieredStopAtLevel=4", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-Xms3g", "-Xmx3g"
  };

  private record Round(Rates bare, Rates weft) {}

  @Override
  public String name() {
    return "throughput";
  }

  @Override
  public List<String> cases() {
    return List.of(RESOURCE_MANAGER, NAME_NODE);
  }

  @Override
  public void run(Run run, Report report) throws IOException, InterruptedException {
    List<List<String>> rows = new ArrayList<>();
    if (run.cases().contains(RESOURCE_MANAGER)) {
      try (SaturatedDaemon bare = resourceManager(run, false);
          SaturatedDaemon weft = resourceManager(run, true)) {
        List<Round> rounds = alternate(bare, weft, Ledger.Count.CONTAINERS, run);
        rows.add(judge("a ResourceManager's heartbeats", rounds, Rates::calls, 0.98, report));
        rows.add(judge("its allocations", rounds, Rates::containers, 0.98, report));
      }
    }
    if (run.cases().contains(NAME_NODE)) {
      try (SaturatedDaemon bare = nameNode(run, false);
          SaturatedDaemon weft = nameNode(run, true)) {
        List<Round> rounds = alternate(bare, weft, Ledger.Count.CALLS, run);
        rows.add(judge("a NameNode's operations", rounds, Rates::calls, 0.97, report));
      }
    }
    report.paragraph("Medians of the turns, with their range in brackets.");
    report.table(List.of("a second", "without Weft", "with Weft"), rows);
  }

  private static SaturatedDaemon resourceManager(Run run, boolean withWeft) throws IOException {
    Trial trial = run.trial(RESOURCE_MANAGER + (withWeft ? ".weft" : ".bare"));
    ClusterSpec spec =
        YarnCluster.of(Hadoop.LATEST, trial.file("cluster"))
            .nodeManagers(0)
            // A scheduler with a thread of its own would run on in the other's turn.
            .set("yarn.scheduler.capacity.schedule-asynchronously.enable", "false")
            .set("yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled", "false")
            .set("yarn.resourcemanager.resource-tracker.client.thread-count", "50")
            .jvmFlags(Role.RESOURCE_MANAGER, SERVER_JVM);
    if (withWeft) {
      spec.jvmFlags(Role.RESOURCE_MANAGER, trial.weft("include: yarn").toArray(String[]::new));
    }
    String nodes = String.valueOf(run.amount(10_000, 200));
    return new SaturatedDaemon(trial, spec, List.of(Heartbeats.class.getName(), nodes));
  }

  private static SaturatedDaemon nameNode(Run run, boolean withWeft) throws IOException {
    Trial trial = run.trial(NAME_NODE + (withWeft ? ".weft" : ".bare"));
    ClusterSpec spec =
        YarnCluster.of(Hadoop.LATEST, trial.file("cluster"))
            .hdfsAlone()
            .dataNodes(0)
            .set("dfs.permissions.enabled", "false")
            .set("dfs.namenode.handler.count", "10")
            // Waiting for the disk would hide what Weft costs.
            .set("dfs.namenode.edits.noeditlogchannelflush", "true")
            .jvmFlags(Role.NAME_NODE, SERVER_JVM);
    if (withWeft) {
      spec.jvmFlags(
          Role.NAME_NODE, trial.weft("include: [hdfs, hadoop-rpc]").toArray(String[]::new));
    }
    return new SaturatedDaemon(trial, spec, List.of(FileOperations.class.getName()));
  }

  /** Who goes first changes with each round, so that a drift favours neither. */
  private static List<Round> alternate(
      SaturatedDaemon bare, SaturatedDaemon weft, Ledger.Count signOfWork, Run run)
      throws InterruptedException {
    for (SaturatedDaemon daemon : List.of(bare, weft)) {
      daemon.awaitFirst(signOfWork);
      daemon.takeTurn(run.amount(60_000, 0));
    }
    int millis = run.amount(3000, 1000);
    List<Round> rounds = new ArrayList<>();
    while (rounds.size() < run.amount(8, 3)) {
      boolean bareFirst = rounds.size() % 2 == 0;
      Rates first = (bareFirst ? bare : weft).takeTurn(millis);
      Rates second = (bareFirst ? weft : bare).takeTurn(millis);
      rounds.add(bareFirst ? new Round(first, second) : new Round(second, first));
      System.err.println("  " + rounds.get(rounds.size() - 1));
    }
    return rounds;
  }

  private static List<String> judge(
      String what, List<Round> rounds, ToDoubleFunction<Rates> rate, double goal, Report report) {
    ToDoubleFunction<Round> bare = round -> rate.applyAsDouble(round.bare());
    ToDoubleFunction<Round> weft = round -> rate.applyAsDouble(round.weft());
    Sample ratios =
        Sample.of(rounds, round -> weft.applyAsDouble(round) / bare.applyAsDouble(round));
    report.target(
        what + ", with Weft / without",
        "%.3f ± %.3f (mean, 95%% confidence)".formatted(ratios.mean(), ratios.marginOfMean()),
        "at least %.3f".formatted(goal),
        ratios.mean() >= goal);
    return List.of(
        what, Sample.of(rounds, bare).withRange(0), Sample.of(rounds, weft).withRange(0));
  }
}
