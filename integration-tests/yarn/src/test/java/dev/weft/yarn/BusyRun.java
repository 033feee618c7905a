package dev.weft.yarn;

import static dev.weft.testing.Fork.patiently;

import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Two users in two queues of the CapacityScheduler, on two NodeManagers, with the agent on the
 * daemons and the client. An AM limit holds one application back. The telemetry stays in {@code
 * target/telemetry}, where the tests of the views read it too.
 */
final class BusyRun {
  static final SharedRuns<BusyRun> SHARED = new SharedRuns<>(BusyRun::new);
  static final String ADHOC = "root.batch.adhoc";
  static final String ETL = "root.batch.etl";

  /** The launch and register delay in ms, as the ResourceManager itself measured them. */
  record OwnDelays(String queue, String user, double launch, double register) {}

  final Recorded recorded;
  final Map<Application, OwnDelays> ownDelays = new LinkedHashMap<>();

  /** Has a task on each NodeManager. */
  final Application wide;

  final Application heldBack;
  final Application unmanaged;
  final Telemetry whileHeld;
  final Json explainedWhileHeld;
  final QueueSnapshot queues;

  /** The AMDelays beans of /jmx, by the rest of their name. */
  final Map<String, Json> beans = new HashMap<>();

  final Telemetry seen;

  private BusyRun(Hadoop hadoop) throws IOException {
    Path target = Path.of("target").toAbsolutePath();
    recorded =
        Recorded.create(
            hadoop,
            target.resolve("clusters/busy-" + hadoop),
            target.resolve("telemetry/" + hadoop));
    try (YarnCluster cluster =
        recorded
            .cluster(Role.RESOURCE_MANAGER, Role.NODE_MANAGER, Role.CLIENT)
            // No collection may fall between Hadoop's reading of the clock and Weft's.
            .jvmFlags(
                Role.RESOURCE_MANAGER, "-Xms2g", "-Xmx2g", "-Xmn1536m", "-XX:MetaspaceSize=256m")
            .nodeManagers(2)
            .queues(ADHOC, ETL, "root.web")
            .oneMasterAtATime(ADHOC)
            .resourceManagerStore("LeveldbRMStateStore")
            .start()) {
      wide =
          cluster.submit(
              job("wide", "alice", "adhoc").tasksOnSeparateNodes(2).localizing().holding());
      noteOwnDelays(cluster, wide.awaitHolding(), ADHOC, "alice");
      heldBack = cluster.submit(job("held-back", "bob", "adhoc"));

      Application brief = cluster.submit(job("brief", "alice", "etl"));
      noteOwnDelays(cluster, brief.awaitSuccess(), ETL, "alice");
      Application steady = cluster.submit(job("steady", "bob", "etl").holding());
      noteOwnDelays(cluster, steady.awaitHolding(), ETL, "bob");

      whileHeld = recorded.await(this::hasWaitedLongerThanAnyStart);
      recorded.await(seen -> !seen.logs().named("weft.wait").where("for", "am").isEmpty());
      explainedWhileHeld = recorded.explain(heldBack);
      queues = QueueSnapshot.of(cluster.resourceManager());

      steady.release();
      wide.release();
      noteOwnDelays(cluster, heldBack.awaitSuccess(), ADHOC, "bob");
      unmanaged = cluster.submit(job("unmanaged", "carol", "web").unmanaged()).awaitSuccess();
      readBeans(cluster.resourceManager());
      recorded.awaitEnd(unmanaged);
      ownDelays.keySet().forEach(recorded::awaitEnd);
      recorded.awaitWholeTrace(wide);
    }
    seen = recorded.read();
  }

  private static Job job(String name, String user, String queue) {
    return new Job().name(name).user(user).queue(queue);
  }

  /** Hadoop gives the mean since the last read, so each application is read on its own. */
  private void noteOwnDelays(
      YarnCluster cluster, Application application, String queue, String user) {
    String name = "Hadoop:service=ResourceManager,name=ClusterMetrics";
    Json bean =
        patiently()
            .until(
                () -> new Json(cluster.resourceManager().jmx(name)),
                read -> read.get("AMRegisterDelayNumOps").number() > ownDelays.size());
    double launch = bean.get("AMLaunchDelayAvgTime").number();
    double register = bean.get("AMRegisterDelayAvgTime").number();
    ownDelays.put(application, new OwnDelays(queue, user, launch, register));
  }

  private boolean hasWaitedLongerThanAnyStart(Telemetry sofar) {
    double longest =
        ownDelays.values().stream().mapToDouble(OwnDelays::register).max().orElseThrow();
    double waited = sofar.gauge("yarn.am.state.oldest").where("state", "SCHEDULED").value();
    return Recorded.isReportedStuck(sofar, heldBack) && waited > 2 * longest / 1000;
  }

  private void readBeans(Daemon resourceManager) {
    String prefix = "Hadoop:service=ResourceManager,name=AMDelays,";
    // The application that was held back is the last to add samples, and the first to this bean.
    String last = prefix + "queue=" + ADHOC + ",user=bob";
    patiently().until(() -> hasRegistration(new Json(resourceManager.jmx(last))));
    for (Json bean :
        new Json(resourceManager.json("/jmx?qry=" + prefix + "*")).get("beans").items()) {
      beans.put(bean.get("name").text().replace(prefix, ""), bean);
    }
  }

  private static boolean hasRegistration(Json bean) {
    Json count = bean.get("AMRegisterDelayNumOps");
    return count.exists() && count.number() > 0;
  }
}
