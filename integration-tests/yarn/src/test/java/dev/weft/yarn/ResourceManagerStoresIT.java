package dev.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Project;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The yarn-stores pack on each store that a ResourceManager can have. */
@InSuite(Suite.FULL)
class ResourceManagerStoresIT {
  private static final String PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.";

  private final Workspace workspace = new Workspace("rm-store", Hadoop.LATEST);
  private final ClusterSpec spec = workspace.cluster().nodeManagers(0);

  @Test
  void levelDbStoreIsTimedWithItsCompaction() {
    spec.set("yarn.resourcemanager.leveldb-state-store.compaction-interval-secs", "1");

    Telemetry seen = assertEachWriteIsCountedOnce("LeveldbRMStateStore");

    assertThat(seen.histogram("yarn.rm.store.duration").values("code.function.name"))
        .contains(PACKAGE + "DBManager$CompactionTimerTask.run");
    assertThat(seen.histogram("leveldb.duration").count()).isPositive();
  }

  @Test
  void fileSystemStoreIsTimed() {
    assertEachWriteIsCountedOnce("FileSystemRMStateStore");
  }

  @Test
  void memoryStoreIsTimed() {
    assertEachWriteIsCountedOnce("MemoryRMStateStore");
  }

  @Test
  void zooKeeperStoreIsTimed() {
    int port = Ports.free();
    try (Fork zooKeeper = startZooKeeper(port)) {
      spec.set("hadoop.zk.address", "127.0.0.1:" + port);
      spec.set("yarn.resourcemanager.zk-address", "127.0.0.1:" + port);

      assertEachWriteIsCountedOnce("ZKRMStateStore");
      assertThat(zooKeeper.isAlive()).isTrue();
    }
  }

  private Telemetry assertEachWriteIsCountedOnce(String store) {
    Path rules = workspace.rules("include: [yarn-stores]");
    spec.resourceManagerStore(store).agent(Project.agentJar(), rules, Role.RESOURCE_MANAGER);
    String log;
    try (YarnCluster cluster = spec.start()) {
      cluster.submit(new Job().unmanaged().tasks(0)).awaitSuccess();
      log = cluster.resourceManager().log();
    }

    Telemetry seen = workspace.telemetry();
    Histogram operations = seen.histogram("yarn.rm.store.duration");
    Map.of(
            "loadState", 1L,
            "storeApplicationStateInternal", 1L,
            "storeApplicationAttemptStateInternal", 1L,
            "updateApplicationStateInternal",
                log.lines()
                    .filter(line -> line.contains(" RMStateStore: Updating info for app:"))
                    .count())
        .forEach(
            (method, calls) -> {
              String function = PACKAGE + "recovery." + store + "." + method;
              assertThat(operations.where("code.function.name", function).count())
                  .as(method)
                  .isPositive()
                  .isEqualTo(calls);
            });
    assertThat(operations.values("code.function.name"))
        .contains(PACKAGE + "recovery." + store + ".storeRMDTMasterKeyState");
    return seen;
  }

  private Fork startZooKeeper(int port) {
    Path configuration =
        workspace.write(
            "zoo.cfg",
            """
            clientPortAddress=127.0.0.1
            clientPort=%d
            dataDir=./data
            """
                .formatted(port));
    String[] jars = Hadoop.LATEST.classPath().split(File.pathSeparator, -1);
    return dev.weft.testing.Jvm.jvm("org.apache.zookeeper.server.ZooKeeperServerMain")
        .withClassPath(Arrays.stream(jars).map(Path::of).toArray(Path[]::new))
        .withFlags("-Dzookeeper.admin.enableServer=false")
        .withArguments(configuration)
        .start();
  }
}
