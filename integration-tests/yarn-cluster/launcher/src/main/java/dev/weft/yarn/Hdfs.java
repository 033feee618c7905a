package dev.weft.yarn;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A NameNode and DataNodes, as the default file system of a cluster. Anyone may write in it. */
public final class Hdfs implements Companion {
  private static final String NAME_NODE = "org.apache.hadoop.hdfs.server.namenode.NameNode";
  private static final String DATA_NODE = "org.apache.hadoop.hdfs.server.datanode.DataNode";

  private final ClusterSpec spec;
  private final Path syncDelay;
  private final List<Daemon> dataNodes = new ArrayList<>();
  private @Nullable Daemon nameNode;

  Hdfs(ClusterSpec spec) {
    this.spec = spec;
    syncDelay = spec.dir.resolve("conf/sync-millis");
    spec.set("fs.defaultFS", "hdfs://" + Ports.freeAddress())
        .set("dfs.namenode.http-address", Ports.freeAddress())
        .set("dfs.datanode.hostname", "127.0.0.1")
        .set("dfs.replication", "1")
        .set("dfs.namenode.redundancy.considerLoad", "false")
        .set("dfs.permissions.enabled", "false")
        .set("dfs.namenode.safemode.extension", "0")
        .set("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "50")
        .set("dfs.namenode.edits.journal-plugin.slow", "dev.weft.yarn.hdfs.SlowJournal")
        .set("dfs.namenode.edits.dir", "${dfs.namenode.name.dir},slow:" + uriPath(syncDelay))
        .file(syncDelay.getFileName().toString(), "0")
        // The jars from Maven lack the pages, and a daemon does not start without their folder.
        .file("webapps/hdfs/index.html", "")
        .file("webapps/datanode/index.html", "");
  }

  private static String uriPath(Path file) {
    return file.toUri().getRawPath();
  }

  @Override
  public void start(YarnCluster cluster) {
    cluster.runToEnd("format", List.of(NAME_NODE, "-format", "-nonInteractive"));
    nameNode =
        new Daemon(
            () ->
                cluster.run("namenode", spec.flags(Role.NAME_NODE), List.of(), List.of(NAME_NODE)),
            cluster.setting("dfs.namenode.http-address"),
            List.of("Starting services required for active state"));
    for (int i = 1; i <= spec.dataNodes; i++) {
      dataNodes.add(startDataNode(cluster, i));
    }
    nameNode.awaitReady();
    dataNodes.forEach(Daemon::awaitReady);
  }

  private Daemon startDataNode(YarnCluster cluster, int number) {
    String webAddress = Ports.freeAddress();
    List<String> main =
        List.of(
            DATA_NODE,
            "-Ddfs.datanode.address=" + Ports.freeAddress(),
            "-Ddfs.datanode.ipc.address=" + Ports.freeAddress(),
            "-Ddfs.datanode.http.address=" + webAddress,
            "-Ddfs.datanode.data.dir=" + spec.dir.resolve("dfs/data" + number).toUri(),
            // Once its retries are used up, a DataNode sleeps for 5 s.
            "-Dipc.client.connect.max.retries=3000");
    return new Daemon(
        () -> cluster.run("datanode" + number, spec.flags(Role.DATA_NODE), List.of(), main),
        webAddress,
        List.of("Successfully sent block report"));
  }

  public Daemon nameNode() {
    return Objects.requireNonNull(nameNode);
  }

  public List<Daemon> dataNodes() {
    return List.copyOf(dataNodes);
  }

  /** From now on, each sync of the NameNode's edit log takes this much longer. Zero heals it. */
  public void slowEditLog(Duration delay) {
    try {
      Path next = Files.writeString(syncDelay.resolveSibling("next"), "" + delay.toMillis());
      Files.move(next, syncDelay, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
