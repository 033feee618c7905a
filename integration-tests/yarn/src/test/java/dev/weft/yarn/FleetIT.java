package dev.weft.yarn;

import static dev.weft.testing.Jvm.weft;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.InSuite;
import dev.weft.testing.Project;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Suite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two real NodeManagers run a job equally, and then one for which the first is slow. */
@InSuite(Suite.FULL)
class FleetIT {
  /** With the AM they nearly fill both nodes, so that each gets about half. */
  private static final int TASKS = 28;

  private static final int TASK_MEGABYTES = 512;

  private static Workspace workspace;
  private static String equal;
  private static String uneven;
  private static Instant between;
  private static long slowPid;

  @BeforeAll
  static void runBothJobs() {
    workspace = new Workspace("fleet", Hadoop.LATEST);
    try (YarnCluster cluster =
        workspace
            .cluster()
            .nodeManagers(2)
            .agent(
                Project.agentJar(),
                workspace.rules("include: yarn"),
                Role.RESOURCE_MANAGER,
                Role.NODE_MANAGER)
            .start()) {
      slowPid = cluster.nodeManager().pid();
      equal = run(cluster, "sleep 6");
      between = Instant.now();
      uneven = run(cluster, "case $PWD in */nodemanager1/*) sleep 30;; *) sleep 6;; esac");
    }
  }

  @Test
  void equalHostsRaiseNothing() {
    Json found = json("outliers", workspace.files(), "--until", between, "--json");

    assertThat(found.get("outliers").items()).isEmpty();
    assertThat(found.get("hosts_compared").number()).isEqualTo(2);
  }

  @Test
  void slowHostIsNamedAlone() {
    List<Json> outliers =
        json("outliers", workspace.files(), "--since", between, "--json").get("outliers").items();

    assertThat(outliers).hasSize(1);
    assertThat(outliers.get(0).get("host").text()).endsWith("(pid " + slowPid + ")");
    assertThat(outliers.get(0).get("work").items().get(0).get("name").text())
        .isEqualTo("running tasks");
  }

  @Test
  void comparisonPutsTheDifferenceInTheContainers() {
    Json largest =
        json("compare", equal, uneven, workspace.files(), "--json").get("changes").items().get(0);

    assertThat(largest.get("name").text()).isEqualTo("containers: running");
    assertThat(largest.get("effect_seconds").number()).isPositive();
  }

  /** Going back from the end, Jaeger takes the child that ended last, and then one before that. */
  @Test
  void criticalPathAsJaegerFindsItLeadsIntoTheAttempt() {
    Spans spans = workspace.telemetry().spans();
    Span application = spans.named("yarn.app " + equal).single();
    List<Span> latestFirst =
        spans.childrenOf(application).stream()
            .filter(
                child ->
                    child.links().stream().noneMatch(to -> to.spanId().equals(child.parentId())))
            .sorted(comparing(Span::end).reversed())
            .toList();

    List<String> path = new ArrayList<>();
    Instant before = application.end();
    for (Span child : latestFirst) {
      if (!child.end().isAfter(before)) {
        path.add(child.name());
        before = child.start();
      }
    }

    assertThat(path).anyMatch(name -> name.startsWith("yarn.am ")).doesNotContain("RUNNING");
  }

  private static String run(YarnCluster cluster, String command) {
    Application application =
        cluster.submit(new Job().tasksThatRun(TASKS, TASK_MEGABYTES, command));
    application.awaitSuccess();
    return application.id();
  }

  private static Json json(Object... command) {
    return Json.parse(weft(command).succeeded().stdout());
  }
}
