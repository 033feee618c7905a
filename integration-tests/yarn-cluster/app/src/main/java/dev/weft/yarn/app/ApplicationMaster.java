package dev.weft.yarn.app;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Registers, runs its tasks, holds if it was asked to, and unregisters. */
public final class ApplicationMaster {
  private static final int HEARTBEAT_MILLIS = 100;

  private final ApplicationId id;
  private final Options job;
  private final AMRMClient<ContainerRequest> resourceManager = AMRMClient.createAMRMClient();
  private final NMClient nodeManagers = NMClient.createNMClient();

  ApplicationMaster(ApplicationId id, Options job) {
    this.id = id;
    this.job = job;
  }

  public static void main(String[] args) throws Exception {
    Options job = new Options(Arrays.asList(args));
    ApplicationAttemptId attempt =
        ContainerId.fromString(System.getenv("CONTAINER_ID")).getApplicationAttemptId();
    if (attempt.getAttemptId() <= job.number("failingAttempts")) {
      System.exit(1);
    }
    if (!job.flag("registering")) {
      Thread.sleep(Long.MAX_VALUE);
    }
    new ApplicationMaster(attempt.getApplicationId(), job).run();
  }

  void run() throws IOException, YarnException, InterruptedException {
    YarnConfiguration configuration = new YarnConfiguration();
    resourceManager.init(configuration);
    resourceManager.start();
    nodeManagers.init(configuration);
    nodeManagers.cleanupRunningContainersOnStop(false);
    nodeManagers.start();
    try {
      resourceManager.registerApplicationMaster("localhost", -1, "");
      boolean succeeded = runTasks();
      if (job.flag("holding")) {
        hold();
      }
      resourceManager.unregisterApplicationMaster(
          succeeded ? FinalApplicationStatus.SUCCEEDED : FinalApplicationStatus.FAILED, "", "");
    } finally {
      nodeManagers.stop();
      resourceManager.stop();
    }
  }

  private boolean runTasks() throws IOException, YarnException, InterruptedException {
    int tasks = job.number("tasks");
    Resource size = Resource.newInstance(job.number("taskMemory"), 1);
    ContainerRequest request = new ContainerRequest(size, null, null, Priority.newInstance(0));
    for (int i = 0; i < tasks; i++) {
      resourceManager.addContainerRequest(request);
    }
    List<Container> waiting = new ArrayList<>();
    int granted = 0;
    int finished = 0;
    boolean succeeded = true;
    while (finished < tasks) {
      AllocateResponse response = heartbeat();
      for (Container container : response.getAllocatedContainers()) {
        if (granted < tasks) {
          granted++;
          resourceManager.removeContainerRequest(request);
          waiting.add(container);
        } else {
          resourceManager.releaseAssignedContainer(container.getId());
        }
      }
      if (granted == tasks || !job.flag("together")) {
        start(waiting);
        waiting.clear();
      }
      for (ContainerStatus status : response.getCompletedContainersStatuses()) {
        // Negative statuses are YARN's own: a spare that was released, or an earlier attempt's.
        if (status.getExitStatus() >= 0) {
          finished++;
          succeeded &= status.getExitStatus() == 0;
        }
      }
    }
    return succeeded;
  }

  private void start(List<Container> containers) throws IOException, YarnException {
    for (Container container : containers) {
      nodeManagers.startContainer(
          container,
          ContainerLaunchContext.newInstance(
              emptyMap(), emptyMap(), singletonList(job.text("task")), null, null, null));
    }
  }

  /** Leaves a file named after the application, and waits for somebody to delete it. */
  private void hold() throws IOException, YarnException, InterruptedException {
    Path marker = Files.write(Paths.get(job.text("holds"), id.toString()), new byte[0]);
    while (Files.exists(marker)) {
      heartbeat();
    }
  }

  private AllocateResponse heartbeat() throws IOException, YarnException, InterruptedException {
    Thread.sleep(HEARTBEAT_MILLIS);
    return resourceManager.allocate(0);
  }
}
