package dev.weft.yarn;

import java.util.List;

/** One ZooKeeper, from Hadoop's own jars, as the store of two ResourceManagers. */
final class ZooKeeper implements Companion {
  ZooKeeper(ClusterSpec spec) {
    int port = Ports.free();
    spec.set("hadoop.zk.address", "127.0.0.1:" + port)
        .resourceManagerStore("ZKRMStateStore")
        .file(
            "zoo.cfg",
            """
            clientPortAddress=127.0.0.1
            clientPort=%d
            dataDir=zookeeper
            admin.enableServer=false
            forceSync=no
            """
                .formatted(port));
  }

  /** A ResourceManager retries until it has connected, so there is nothing to wait for. */
  @Override
  public void start(YarnCluster cluster) {
    cluster.run(
        "zookeeper",
        List.of(),
        List.of(),
        List.of("org.apache.zookeeper.server.ZooKeeperServerMain", "conf/zoo.cfg"));
  }
}
