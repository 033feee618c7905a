package dev.weft.yarn.sim;

import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.util.Records;
import org.jspecify.annotations.Nullable;

/** An application: its client, and its AM once the ResourceManager has launched that. */
final class SimulatedMaster {
  final ApplicationId id;

  private final BareResourceManager manager;
  private final UserGroupInformation submitter;
  private final List<Container> tasks = new ArrayList<>();
  private @Nullable UserGroupInformation master;
  private int responseId;
  private int priority;

  SimulatedMaster(
      BareResourceManager manager, String user, String queue, Resource size, String label)
      throws IOException, InterruptedException, YarnException {
    this.manager = manager;
    submitter = UserGroupInformation.createRemoteUser(user);
    GetNewApplicationRequest fresh = GetNewApplicationRequest.newInstance();
    id = manager.getClientRMService().getNewApplication(fresh).getApplicationId();
    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setQueue(queue);
    context.setResource(size);
    context.setMaxAppAttempts(1);
    context.setNodeLabelExpression(label);
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    SubmitApplicationRequest request = SubmitApplicationRequest.newInstance(context);
    as(submitter, () -> manager.getClientRMService().submitApplication(request));
  }

  /** Whether its request for an AM has reached the scheduler, or never will. */
  boolean isScheduled() {
    RMAppAttempt attempt = app().getCurrentAppAttempt();
    return hasEnded()
        || (attempt != null
            && attempt.getAppAttemptState() != RMAppAttemptState.NEW
            && attempt.getAppAttemptState() != RMAppAttemptState.SUBMITTED);
  }

  /** Whether it has been given its AM, but has not registered yet. */
  boolean isStarting() {
    RMAppAttempt attempt = app().getCurrentAppAttempt();
    return master == null
        && !hasEnded()
        && attempt != null
        && attempt.getAppAttemptState() != RMAppAttemptState.SCHEDULED;
  }

  boolean hasEnded() {
    return app().getState() == RMAppState.KILLED || app().getState() == RMAppState.FAILED;
  }

  /** Registers as soon as it is launched, and from then on collects its containers. */
  void heartbeat() throws IOException, InterruptedException {
    RMAppAttempt attempt = app().getCurrentAppAttempt();
    if (master != null) {
      collect(attempt);
    } else if (attempt != null && attempt.getAppAttemptState() == RMAppAttemptState.LAUNCHED) {
      master = UserGroupInformation.createRemoteUser(attempt.getAppAttemptId().toString());
      master.addTokenIdentifier(new AMRMTokenIdentifier(attempt.getAppAttemptId(), 0));
      RegisterApplicationMasterRequest request =
          RegisterApplicationMasterRequest.newInstance("", -1, "");
      as(master, () -> manager.getApplicationMasterService().registerApplicationMaster(request));
    }
  }

  private void collect(RMAppAttempt attempt) throws IOException, InterruptedException {
    try {
      if (isAlive(attempt)) {
        allocate(request());
      }
    } catch (UndeclaredThrowableException refused) {
      // Its node may have failed meanwhile.
      if (isAlive(attempt)
          && !(refused.getCause() instanceof ApplicationAttemptNotFoundException)) {
        throw refused;
      }
    }
  }

  private static boolean isAlive(RMAppAttempt attempt) {
    RMAppAttemptState state = attempt.getAppAttemptState();
    return state == RMAppAttemptState.LAUNCHED || state == RMAppAttemptState.RUNNING;
  }

  /** With a host, it takes no other. */
  void ask(int count, Resource size, String label, String host)
      throws IOException, InterruptedException {
    Priority next = Priority.newInstance(++priority);
    boolean anywhere = host.isEmpty();
    List<ResourceRequest> asks = new ArrayList<>();
    asks.add(ResourceRequest.newInstance(next, ResourceRequest.ANY, size, count, anywhere, label));
    if (!anywhere) {
      asks.add(ResourceRequest.newInstance(next, "/default-rack", size, count, false));
      asks.add(ResourceRequest.newInstance(next, host, size, count, true));
    }
    AllocateRequest request = request();
    request.setAskList(asks);
    allocate(request);
  }

  /** Lets its last request have any node. */
  void relax(int count, Resource size, String label) throws IOException, InterruptedException {
    Priority last = Priority.newInstance(priority);
    AllocateRequest request = request();
    request.setAskList(
        Arrays.asList(
            ResourceRequest.newInstance(last, ResourceRequest.ANY, size, count, true, label),
            ResourceRequest.newInstance(last, "/default-rack", size, count, true)));
    allocate(request);
  }

  void askApart(int count, Resource size) throws IOException, InterruptedException {
    AllocateRequest request = request();
    AntiAffinity.addTo(request, Priority.newInstance(++priority), count, size);
    allocate(request);
  }

  void blacklist(List<String> added, List<String> removed)
      throws IOException, InterruptedException {
    AllocateRequest request = request();
    request.setResourceBlacklistRequest(ResourceBlacklistRequest.newInstance(added, removed));
    allocate(request);
  }

  void releaseTasks() throws IOException, InterruptedException {
    List<ContainerId> ids = new ArrayList<>();
    tasks.forEach(task -> ids.add(task.getId()));
    tasks.clear();
    AllocateRequest request = request();
    request.setReleaseList(ids);
    allocate(request);
  }

  void kill() throws IOException, InterruptedException {
    KillApplicationRequest request = KillApplicationRequest.newInstance(id);
    as(submitter, () -> manager.getClientRMService().forceKillApplication(request));
  }

  /** Each as host:MB:vcores, the AM's first. */
  List<String> containers() {
    List<Container> all = new ArrayList<>();
    if (master != null && isAlive(app().getCurrentAppAttempt())) {
      all.add(app().getCurrentAppAttempt().getMasterContainer());
      all.addAll(tasks);
    }
    List<String> described = new ArrayList<>();
    for (Container each : all) {
      Resource size = each.getResource();
      described.add(
          each.getNodeId().getHost() + ":" + size.getMemorySize() + ":" + size.getVirtualCores());
    }
    return described;
  }

  /** As the ResourceManager's page shows them. */
  String diagnostics() {
    return app().getDiagnostics().toString();
  }

  private RMApp app() {
    return Objects.requireNonNull(manager.getRMContext().getRMApps().get(id));
  }

  private AllocateRequest request() {
    return AllocateRequest.newInstance(responseId, 0, new ArrayList<>(), new ArrayList<>(), null);
  }

  private void allocate(AllocateRequest request) throws IOException, InterruptedException {
    AllocateResponse response =
        as(
            Objects.requireNonNull(master, "it has no AM"),
            () -> manager.getApplicationMasterService().allocate(request));
    responseId = response.getResponseId();
    tasks.addAll(response.getAllocatedContainers());
    for (ContainerStatus ended : response.getCompletedContainersStatuses()) {
      tasks.removeIf(task -> task.getId().equals(ended.getContainerId()));
    }
  }

  private static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> call)
      throws IOException, InterruptedException {
    return user.doAs(call);
  }
}
