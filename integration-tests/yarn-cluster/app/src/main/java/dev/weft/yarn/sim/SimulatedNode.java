package dev.weft.yarn.sim;

import java.io.IOException;
import java.util.ArrayList;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.UnRegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.util.Records;

/** A NodeManager that runs nothing. */
final class SimulatedNode {
  final NodeId id;
  boolean silent;

  /** Empty while it is healthy. */
  String healthReport = "";

  private final BareResourceManager manager;
  private int responseId;

  /** The host is an address, so that nothing is looked up. */
  SimulatedNode(BareResourceManager manager, String host, Resource size)
      throws IOException, YarnException {
    this.manager = manager;
    id = NodeId.newInstance(host, 1);
    RegisterNodeManagerRequest request = Records.newRecord(RegisterNodeManagerRequest.class);
    request.setNodeId(id);
    request.setResource(size);
    request.setNMVersion("3.5.0");
    manager.getResourceTrackerService().registerNodeManager(request);
  }

  /** The round goes as the memory in use, which the scheduler copies when it takes the event. */
  void heartbeat(int round) throws IOException, YarnException {
    if (silent) {
      return;
    }
    NodeStatus status = Records.newRecord(NodeStatus.class);
    status.setNodeId(id);
    status.setResponseId(responseId);
    status.setContainersStatuses(new ArrayList<>());
    status.setNodeHealthStatus(
        NodeHealthStatus.newInstance(healthReport.isEmpty(), healthReport, 0));
    status.setNodeUtilization(ResourceUtilization.newInstance(round, 0, 0));
    NodeHeartbeatRequest request = Records.newRecord(NodeHeartbeatRequest.class);
    request.setNodeStatus(status);
    // Not from the responses: they are interfaces in Hadoop 2, and classes since.
    RMContext context = manager.getRMContext();
    request.setLastKnownContainerTokenMasterKey(
        context.getContainerTokenSecretManager().getCurrentKey());
    request.setLastKnownNMTokenMasterKey(context.getNMTokenSecretManager().getCurrentKey());
    manager.getResourceTrackerService().nodeHeartbeat(request);
    responseId++;
  }

  /** Whether the scheduler has taken that round's heartbeat, or is not going to. */
  boolean isHeard(int round) {
    SchedulerNode known = manager.scheduler().getSchedulerNode(id);
    if (silent || !healthReport.isEmpty()) {
      return silent || known == null;
    }
    ResourceUtilization use = known == null ? null : known.getNodeUtilization();
    return use != null && use.getPhysicalMemory() >= round;
  }

  void unregister() throws IOException, YarnException {
    manager
        .getResourceTrackerService()
        .unRegisterNodeManager(UnRegisterNodeManagerRequest.newInstance(id));
  }
}
