package dev.weft.yarn;

import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Collector;
import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@InSuite(Suite.CI)
class LiveNodeManagerIT {
  @Test
  void runningNodeManagerTakesWeftAndANewReceiverAndIsLeftAsItWas(@TempDir Path folder)
      throws IOException {
    Path out = folder.resolve("out");
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            "include: yarn\nreceivers: [{type: file, dir: " + out + "}]");
    try (Collector collector = Collector.http();
        YarnCluster cluster =
            YarnCluster.of(Hadoop.LATEST, Path.of("target/clusters/live")).start()) {
      long pid = cluster.nodeManager().pid();

      weft("attach", pid, rules).succeeded();
      runApplication(cluster);
      assertThat(weft("status", pid).succeeded().stdout())
          .startsWith("NodeManager")
          .containsPattern("yarn.nm.store +time +recording");

      weft("receivers", pid, "add", "otlp", "endpoint=" + collector.endpoint()).succeeded();
      runApplication(cluster);
      weft("receivers", pid, "remove", "otlp").succeeded();
      runApplication(cluster);
      weft("detach", pid).succeeded();
      runApplication(cluster);

      // An application is two containers. Totals run from the attach; spans are of the moment.
      assertThat(storedContainers(collector.telemetry()).count()).isEqualTo(4);
      assertThat(collector.telemetry().spans().names())
          .filteredOn(name -> name.endsWith("/startContainers"))
          .hasSize(2);
      assertThat(storedContainers(Telemetry.read(out)).count()).isEqualTo(6);
    }
  }

  private static void runApplication(YarnCluster cluster) {
    cluster.submit(new Job().tasks(1)).awaitSuccess();
  }

  private static Histogram storedContainers(Telemetry seen) {
    String store = "org.apache.hadoop.yarn.server.nodemanager.recovery.NMLeveldbStateStoreService";
    return seen.histogram("yarn.nm.store.duration")
        .where("code.function.name", store + ".storeContainer");
  }
}
