package dev.weft.benchmarks.waits;

import dev.weft.benchmarks.harness.Trial;
import dev.weft.yarn.Hadoop;
import dev.weft.yarn.Scheduler;
import dev.weft.yarn.SimulatedCluster;
import dev.weft.yarn.SimulatedCluster.Size;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A full cluster of 100 queues, in which applications then wait for every kind of limit. */
final class CrowdedCluster implements AutoCloseable {
  private static final String CAPACITY = "yarn.scheduler.capacity.";
  private static final int BRANCHES = 10;
  private static final int LEAVES = BRANCHES * BRANCHES;
  private static final int USERS = 47;
  private static final Size NODE = new Size(8192, 8);

  /** Two cores cannot take 10,000 heartbeats a second. A look does not depend on their pace. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(5);

  final SimulatedCluster cluster;

  CrowdedCluster(Trial trial, int nodes) throws IOException {
    List<String> flags = new ArrayList<>(List.of("-XX:TieredStopAtLevel=4", "-Xms3g", "-Xmx3g"));
    flags.addAll(trial.weft("include: yarn-waits\ninterval: 10s"));
    Map<String, String> lasting =
        Map.of(
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms",
            String.valueOf(HEARTBEAT.toMillis()),
            CAPACITY + "schedule-asynchronously.enable",
            "false",
            CAPACITY + "maximum-applications",
            "1000000");
    cluster =
        new SimulatedCluster(
            Hadoop.LATEST,
            Scheduler.CAPACITY,
            trial.file("cluster"),
            lasting,
            queues(),
            HEARTBEAT,
            flags);
    for (int node = 0; node < nodes; node++) {
      cluster.addNode("127.1." + node / 250 + "." + (1 + node % 250), NODE, "");
    }
    List<String> holders = new ArrayList<>();
    for (int leaf = 0; leaf < LEAVES; leaf++) {
      holders.add(cluster.submit(user(leaf), leaf(leaf), NODE, ""));
    }
    cluster.settle(1);
    holders.forEach(holder -> cluster.ask(holder, nodes / LEAVES - 1, NODE, "", ""));
    cluster.settle(2);
    if (holders.stream().mapToInt(holder -> cluster.grants(holder).size()).sum() != nodes) {
      throw trial.failure("the cluster did not fill");
    }
  }

  /** Their AMs are of sixteen sizes. Returns the last one's id. */
  String submitWaiting(int applications) {
    String last = "";
    for (int i = 0; i < applications; i++) {
      last = cluster.submit(user(i), leaf(i % LEAVES), Size.mb(512 * (1 + i % 16)), "");
    }
    return last;
  }

  @Override
  public void close() {
    cluster.close();
  }

  private static Map<String, String> queues() {
    Map<String, String> settings = new TreeMap<>();
    for (int i = 0; i < LEAVES; i++) {
      String leaf = leaf(i);
      String branch = leaf.substring(0, leaf.lastIndexOf('.'));
      if (i % BRANCHES == 0) {
        addChild(settings, "root", branch);
      }
      addChild(settings, branch, leaf);
      settings.put(CAPACITY + leaf + ".user-limit-factor", "2");
      settings.put(CAPACITY + leaf + ".maximum-am-resource-percent", i % 4 == 0 ? "0.02" : "0.5");
      settings.put(CAPACITY + leaf + ".max-parallel-apps", i % 4 == 1 ? "5" : "1000");
      settings.put(CAPACITY + leaf + ".maximum-capacity", i % 4 == 2 ? "10.001" : "100");
    }
    return settings;
  }

  private static void addChild(Map<String, String> settings, String parent, String child) {
    String name = child.substring(parent.length() + 1);
    settings.merge(CAPACITY + parent + ".queues", name, (names, next) -> names + "," + next);
    settings.put(CAPACITY + child + ".capacity", String.valueOf(100 / BRANCHES));
  }

  private static String leaf(int index) {
    return "root.b" + index / BRANCHES + ".q" + index;
  }

  private static String user(int index) {
    return "user" + index % USERS;
  }
}
