package dev.weft.benchmarks.resourcemanager.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.weft.benchmarks.harness.Ledger;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.yarn.api.ContainerManagementProtocol;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.ipc.YarnRPC;

/**
 * Heartbeats and submits: fast until a byte comes on stdin, then at Hadoop's pace until stdin
 * closes. Any failure ends the process.
 */
public final class Load {
  public static final List<String> NODES =
      IntStream.rangeClosed(1, 200).mapToObj(i -> "node" + i).toList();
  public static final List<String> QUEUES =
      List.of("root.etl.daily", "root.etl.hourly", "root.adhoc", "root.default");

  /** The default of NodeManagers, and of MapReduce's ApplicationMaster. */
  static final long HEARTBEAT_MILLIS = 1000;

  public static final long HEARTBEATS_PER_SECOND = NODES.size() * 1000L / HEARTBEAT_MILLIS;

  private static final long SUBMIT_MILLIS = 2500;

  /** Gives the JIT compiler in minutes what it would otherwise get in a quarter of an hour. */
  public static final int WARM_UP_SPEED = 5;

  private Load() {}

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> Task.fail(failure));
    Configuration conf = new YarnConfiguration();
    Ledger ledger = Ledger.inherited();
    Map<NodeId, Node> nodes = new HashMap<>();
    int port = serve(ContainerManager.of(conf, nodes, ledger), conf);
    for (String host : NODES) {
      NodeId id = NodeId.newInstance(host, port);
      nodes.put(id, new Node(id, conf, ledger));
    }
    Submitter submitter = new Submitter(conf);

    runUntilInput(nodes.values(), submitter, WARM_UP_SPEED);
    runUntilInput(nodes.values(), submitter, 1);
    System.exit(0);
  }

  /** Every heartbeat has been answered, and so counted, when this returns. */
  private static void runUntilInput(Collection<Node> nodes, Submitter submitter, int speed)
      throws IOException, InterruptedException {
    // One queue for both, so that a generator that falls behind keeps its mix.
    ScheduledExecutorService pace = Executors.newScheduledThreadPool(4);
    long period = MILLISECONDS.toMicros(HEARTBEAT_MILLIS) / speed;
    long offset = 0;
    for (Node node : nodes) {
      Task.repeat(pace, node::heartbeat, offset, period);
      offset += period / nodes.size();
    }
    Task.repeat(pace, submitter::submit, period, MILLISECONDS.toMicros(SUBMIT_MILLIS) / speed);
    System.in.read();
    pace.shutdown();
    if (!pace.awaitTermination(1, MINUTES)) {
      throw new IllegalStateException("the ResourceManager does not answer");
    }
  }

  private static int serve(ContainerManagementProtocol manager, Configuration conf) {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    Server server =
        YarnRPC.create(conf)
            .getServer(ContainerManagementProtocol.class, manager, loopback, conf, null, 2);
    server.start();
    return server.getPort();
  }
}
