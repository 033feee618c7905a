package dev.weft.benchmarks.resourcemanager.load;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputByteBuffer;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;

/** An ApplicationMaster: it registers, runs its tasks for a while, and unregisters. */
final class Master {
  private static final int HEARTBEATS_PER_TASK = 20;

  private record RunningTask(Container container, int lastHeartbeat) {}

  private final Configuration conf;
  private final Map<NodeId, Node> nodes;
  private final int tasks;
  private final ContainerTokenIdentifier token;
  private final UserGroupInformation user;

  Master(StartContainerRequest launch, Configuration conf, Map<NodeId, Node> nodes, int tasks)
      throws IOException {
    this.tasks = tasks;
    this.conf = conf;
    this.nodes = nodes;
    token = BuilderUtils.newContainerTokenIdentifier(launch.getContainerToken());
    DataInputByteBuffer tokens = new DataInputByteBuffer();
    tokens.reset(launch.getContainerLaunchContext().getTokens());
    Credentials credentials = new Credentials();
    credentials.readTokenStorageStream(tokens);
    user = UserGroupInformation.createRemoteUser(token.getApplicationSubmitter());
    user.addCredentials(credentials);
  }

  static Resource containerSize() {
    return Resource.newInstance(1024, 1);
  }

  ContainerId container() {
    return token.getContainerID();
  }

  void run() throws IOException, InterruptedException, YarnException {
    Node home = Node.of(NodeId.fromString(token.getNmHostAddress()), nodes);
    home.start(container());
    // A real one takes a while to start. By then the ResourceManager knows that it was launched.
    Thread.sleep(Load.HEARTBEAT_MILLIS);
    PrivilegedExceptionAction<ApplicationMasterProtocol> connect =
        () -> ClientRMProxy.createRMProxy(conf, ApplicationMasterProtocol.class);
    ApplicationMasterProtocol scheduler = user.doAs(connect);
    scheduler.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", -1, ""));
    runTasks(scheduler);
    FinishApplicationMasterRequest finish =
        FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.SUCCEEDED, "", "");
    while (!scheduler.finishApplicationMaster(finish).getIsUnregistered()) {
      Thread.sleep(Load.HEARTBEAT_MILLIS);
    }
    RPC.stopProxy(scheduler);
    home.complete(container());
  }

  private void runTasks(ApplicationMasterProtocol scheduler)
      throws IOException, InterruptedException, YarnException {
    List<ResourceRequest> asks =
        List.of(
            ResourceRequest.newInstance(
                Priority.newInstance(1), ResourceRequest.ANY, containerSize(), tasks));
    Queue<RunningTask> running = new ArrayDeque<>();
    int heartbeat = 0;
    for (int completed = 0; completed < tasks; ) {
      AllocateResponse response =
          scheduler.allocate(AllocateRequest.newInstance(heartbeat, 0, asks, List.of(), null));
      asks = List.of();
      heartbeat = response.getResponseId();
      completed += response.getCompletedContainersStatuses().size();
      for (Container container : response.getAllocatedContainers()) {
        Node.of(container.getNodeId(), nodes).start(container.getId());
        running.add(new RunningTask(container, heartbeat + HEARTBEATS_PER_TASK));
      }
      while (!running.isEmpty() && running.element().lastHeartbeat() <= heartbeat) {
        Container container = running.remove().container();
        Node.of(container.getNodeId(), nodes).complete(container.getId());
      }
      Thread.sleep(Load.HEARTBEAT_MILLIS);
    }
  }
}
