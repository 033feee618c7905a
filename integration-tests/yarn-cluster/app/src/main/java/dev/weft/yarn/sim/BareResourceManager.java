package dev.weft.yarn.sim;

import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;

/** A ResourceManager with no web pages, whose AMs count as launched at once. */
final class BareResourceManager extends ResourceManager {
  @Override
  protected void startWepApp() {}

  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    RMContext context = rmContext;
    return new ApplicationMasterLauncher(context) {
      @Override
      @SuppressWarnings("unchecked") // Hadoop 2 declares a raw handler.
      public synchronized void handle(AMLauncherEvent event) {
        if (event.getType() == AMLauncherEventType.LAUNCH) {
          ApplicationAttemptId id = event.getAppAttempt().getAppAttemptId();
          context
              .getDispatcher()
              .getEventHandler()
              .handle(new RMAppAttemptEvent(id, RMAppAttemptEventType.LAUNCHED));
        }
      }
    };
  }

  AbstractYarnScheduler<?, ?> scheduler() {
    return (AbstractYarnScheduler<?, ?>) getResourceScheduler();
  }
}
