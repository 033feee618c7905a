package dev.weft.yarn.sim;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The nodes and applications of one ResourceManager, and the heartbeats that drive it. */
final class Simulation {
  private static final int POLL_MILLIS = 2;
  private static final int MILLIS_BETWEEN_ROUNDS = 15;

  final BareResourceManager manager;
  final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
  final Map<String, SimulatedMaster> applications = new LinkedHashMap<>();
  private int round;

  Simulation(BareResourceManager manager) {
    this.manager = manager;
  }

  void addNode(String host, Resource size, String label) throws IOException, YarnException {
    if (!label.isEmpty()) {
      manager
          .getRMContext()
          .getNodeLabelManager()
          .replaceLabelsOnNode(
              Collections.singletonMap(NodeId.newInstance(host, 0), Collections.singleton(label)));
    }
    nodes.put(host, new SimulatedNode(manager, host, size));
  }

  void removeNode(String host) throws IOException, InterruptedException, YarnException {
    SimulatedNode node = Objects.requireNonNull(nodes.remove(host), host);
    node.unregister();
    await(() -> manager.scheduler().getSchedulerNode(node.id) == null);
  }

  String submit(String user, String queue, Resource size, String label)
      throws IOException, InterruptedException, YarnException {
    SimulatedMaster application = new SimulatedMaster(manager, user, queue, size, label);
    await(application::isScheduled);
    if (application.hasEnded()) {
      throw new IllegalArgumentException(application.diagnostics());
    }
    applications.put(application.id.toString(), application);
    return application.id.toString();
  }

  void kill(String id) throws IOException, InterruptedException {
    SimulatedMaster application = Objects.requireNonNull(applications.remove(id), id);
    application.kill();
    await(() -> !manager.scheduler().getSchedulerApplications().containsKey(application.id));
  }

  /** One heartbeat from every node and AM. */
  void beat() throws IOException, InterruptedException, YarnException {
    round++;
    for (SimulatedNode node : nodes.values()) {
      node.heartbeat(round);
    }
    for (SimulatedMaster application : applications.values()) {
      application.heartbeat();
    }
  }

  /** Beats until the scheduler has taken this many rounds in a row without giving out anything. */
  void settle(int quietRounds) throws IOException, InterruptedException, YarnException {
    int given = -1;
    for (int quiet = 0; quiet < quietRounds; quiet++) {
      beat();
      int first = round;
      for (int polls = 1; !nodes.values().stream().allMatch(node -> node.isHeard(first)); polls++) {
        Thread.sleep(POLL_MILLIS);
        // A node that has just been added, or healed, loses its first heartbeat.
        if (polls % (10 + nodes.size()) == 0) {
          beat();
        }
      }
      // An asynchronous scheduler, and the FairScheduler's shares, go by the clock.
      Thread.sleep(MILLIS_BETWEEN_ROUNDS);
      int now = applications.values().stream().mapToInt(each -> each.containers().size()).sum();
      if (now != given || applications.values().stream().anyMatch(SimulatedMaster::isStarting)) {
        quiet = -1;
      }
      given = now;
    }
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(POLL_MILLIS);
    }
  }
}
