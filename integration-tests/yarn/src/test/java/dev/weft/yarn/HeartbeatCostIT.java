package dev.weft.yarn;

import static dev.weft.testing.Jvm.weft;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.EventRequest;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Guards the two costs of a heartbeat that do not depend on the machine. A debugger holds the one
 * node's heartbeat at each end of a stretch, so that the stretch is exact.
 */
@InSuite(Suite.CI)
class HeartbeatCostIT {
  private static final int HEARTBEATS = 200;
  private static final int STRETCHES = 5;
  private static final Pattern ALLOCATED =
      Pattern.compile(
          "^\"(?:IPC Server handler|RM Event|SchedulerEvent).* allocated=(\\d+)([BKM]) ",
          Pattern.MULTILINE);

  private VirtualMachine debugged;
  private EventSet heldHeartbeat;
  private long pid;

  @Test
  void heartbeatMakesNineCallsToTheHookAndLittleGarbage(@TempDir Path folder) throws Exception {
    Path rules = Files.writeString(folder.resolve("rules.yaml"), "include: yarn");
    int port = Ports.free();
    try (YarnCluster cluster =
        YarnCluster.of(Hadoop.LATEST, Path.of("target/clusters/heartbeats"))
            .set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "2")
            .set("yarn.scheduler.capacity.schedule-asynchronously.enable", "false")
            .jvmFlags(
                Role.RESOURCE_MANAGER,
                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:" + port)
            .start()) {
      pid = cluster.resourceManager().pid();
      debugged = debug(port);
      hookEntriesIn(HEARTBEATS);
      long bare = bytesPerHeartbeat();

      weft("attach", pid, rules).succeeded();
      // Past the stack walks of each route's first events, and the compiling of paths.
      hookEntriesIn(1100);
      long added = bytesPerHeartbeat() - bare;
      breakAt("java.lang.WeftHook", "enter", EventRequest.SUSPEND_NONE).enable();
      int entries = hookEntriesIn(HEARTBEATS);
      debugged.dispose();

      // The scheduler gets no event for a heartbeat while it has yet to handle the last.
      assertThat((double) entries / HEARTBEATS).isBetween(5.0, 9.5);
      assertThat(added).isBetween(1L, 2000L);
    }
  }

  /** The least of some stretches, since any one may hold work that is done only once. */
  private long bytesPerHeartbeat() throws IOException, InterruptedException {
    long least = Long.MAX_VALUE;
    long before = allocatedOnTheWay();
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
      hookEntriesIn(HEARTBEATS);
      long after = allocatedOnTheWay();
      least = Math.min(least, (after - before) / HEARTBEATS);
      before = after;
    }
    return least;
  }

  /** Lets so many heartbeats pass, and holds the next. */
  private int hookEntriesIn(int heartbeats) throws InterruptedException {
    BreakpointRequest last =
        breakAt(
            "org.apache.hadoop.yarn.server.resourcemanager.ResourceTrackerService",
            "nodeHeartbeat",
            EventRequest.SUSPEND_EVENT_THREAD);
    last.addCountFilter(heartbeats);
    last.enable();
    if (heldHeartbeat != null) {
      heldHeartbeat.resume();
    }
    int entries = 0;
    while (true) {
      heldHeartbeat = debugged.eventQueue().remove();
      for (Event event : heldHeartbeat) {
        if (last.equals(event.request())) {
          return entries;
        }
        entries += event instanceof BreakpointEvent ? 1 : 0;
      }
    }
  }

  private BreakpointRequest breakAt(String className, String method, int suspendPolicy) {
    BreakpointRequest request =
        debugged
            .eventRequestManager()
            .createBreakpointRequest(
                debugged.classesByName(className).get(0).methodsByName(method).get(0).location());
    request.setSuspendPolicy(suspendPolicy);
    return request;
  }

  /** By the threads through which a heartbeat passes. */
  private long allocatedOnTheWay() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process dump = new ProcessBuilder(jcmd, "" + pid, "Thread.print", "-e").start();
    return ALLOCATED
        .matcher(new String(dump.getInputStream().readAllBytes(), UTF_8))
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)) << (10 * "BKM".indexOf(found.group(2))))
        .sum();
  }

  private static VirtualMachine debug(int port) throws Exception {
    AttachingConnector socket =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(connector -> connector.name().endsWith("SocketAttach"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = socket.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue("" + port);
    return socket.attach(arguments);
  }
}
