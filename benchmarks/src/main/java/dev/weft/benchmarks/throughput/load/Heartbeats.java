package dev.weft.benchmarks.throughput.load;

import dev.weft.benchmarks.harness.Ledger;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.ServerRMProxy;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.records.NodeAction;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;

/** As many nodes as its argument says, which heartbeat in turn over a few connections. */
public final class Heartbeats {
  private static final int CONNECTIONS = 8;
  private static final int APPLICATIONS = 4;

  private Heartbeats() {}

  public static void main(String[] args) throws Exception {
    Configuration conf = new YarnConfiguration();
    Ledger ledger = Ledger.inherited();
    for (int connection = 0; connection < CONNECTIONS; connection++) {
      PrivilegedExceptionAction<ResourceTracker> connect =
          () -> ServerRMProxy.createRMProxy(conf, ResourceTracker.class);
      ResourceTracker tracker =
          UserGroupInformation.createRemoteUser("nodes" + connection).doAs(connect);
      Queue<Node> nodes = new ArrayDeque<>();
      for (int i = connection; i < Integer.parseInt(args[0]); i += CONNECTIONS) {
        nodes.add(new Node("127.1." + i / 250 + "." + (1 + i % 250), tracker));
      }
      FlatOut.repeat(
          ledger,
          () -> {
            nodes.element().heartbeat();
            nodes.add(nodes.remove());
            ledger.add(Ledger.Count.CALLS, 1);
          });
    }
    for (int i = 0; i < APPLICATIONS; i++) {
      FlatOut.repeat(ledger, new Allocations("user" + i, conf, ledger));
    }
  }

  /** Nothing connects to its address. */
  private static final class Node {
    private final NodeId id;
    private final ResourceTracker tracker;
    private final RegisterNodeManagerResponse keys;
    private int responseId;

    Node(String host, ResourceTracker tracker) throws IOException, YarnException {
      this.tracker = tracker;
      id = NodeId.newInstance(host, 1);
      Resource size = Resource.newInstance(16_384, 16);
      RegisterNodeManagerRequest request =
          RegisterNodeManagerRequest.newInstance(id, 0, size, "3.5.0", List.of(), List.of());
      request.setNodeStatus(status());
      keys = tracker.registerNodeManager(request);
    }

    void heartbeat() throws IOException, YarnException {
      NodeHeartbeatResponse response =
          tracker.nodeHeartbeat(
              NodeHeartbeatRequest.newInstance(
                  status(),
                  keys.getContainerTokenMasterKey(),
                  keys.getNMTokenMasterKey(),
                  Set.of()));
      if (response.getNodeAction() != NodeAction.NORMAL) {
        throw new IllegalStateException(id + " was told to " + response.getNodeAction());
      }
      responseId = response.getResponseId();
    }

    private NodeStatus status() {
      NodeHealthStatus health = NodeHealthStatus.newInstance(true, "", 0);
      return NodeStatus.newInstance(
          id, responseId, List.of(), List.of(), health, null, null, List.of());
    }
  }
}
