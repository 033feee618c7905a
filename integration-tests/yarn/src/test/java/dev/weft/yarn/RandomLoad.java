package dev.weft.yarn;

import static dev.weft.yarn.RandomQueues.pick;
import static dev.weft.yarn.SimulatedCluster.Size.mb;

import dev.weft.yarn.SimulatedCluster.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Nodes, other applications that take and go on asking, and then one request of Bob's. A spare node
 * is kept full, so that room can be made without changing what the percentages are of.
 */
final class RandomLoad {
  private static final Size SPARE = new Size(6144, 12);

  final SchedulerSetUp setUp;
  final boolean forAm;
  final Size size;

  /** Bob's application. */
  String application = "";

  private final Random random;
  private final WatchedScheduler watched;
  private final SimulatedCluster cluster;
  private final String queue;
  private final String label;
  private final List<String> hosts = new ArrayList<>();
  private final List<String> others = new ArrayList<>();
  private final List<String> unhealthy = new ArrayList<>();
  private final List<String> blacklist = new ArrayList<>();
  private String insistsOn = "";
  private @Nullable String ballast;

  RandomLoad(Random random, RandomQueues tree, SchedulerSetUp setUp, WatchedScheduler watched) {
    this.random = random;
    this.setUp = setUp;
    this.watched = watched;
    cluster = watched.cluster;
    queue = pick(random, tree.leaves);
    label = setUp.isCapacity() && random.nextInt(5) == 0 ? "gpu" : "";
    size = randomSize(6);

    hosts.add(watched.addNode(SPARE, label));
    ballast = watched.submit("nobody", RandomQueues.SPARE, SPARE, label);
    watched.awaitContainers(ballast, 1);
    for (int node = random.nextInt(3); node >= 0; node--) {
      Size nodeSize = new Size(1024 * (2 + random.nextInt(5)), 3 + random.nextInt(10));
      hosts.add(watched.addNode(nodeSize, label));
    }
    if (!label.isEmpty()) {
      watched.addNode(new Size(4096, 8), "");
    }
    forAm = random.nextBoolean();
    if (!forAm) {
      application = watched.submit("bob", queue, mb(512), label);
      watched.awaitContainers(application, 1);
    }
    cluster.configure(tree.limited(random));
    for (int other = 1 + random.nextInt(3); other >= 0; other--) {
      addOther(random.nextInt(3) > 0 ? queue : pick(random, tree.leaves));
    }
    plantTrouble();
    request();
  }

  private void addOther(String itsQueue) {
    String user = random.nextInt(3) == 0 ? "bob" : pick(random, RandomQueues.USERS);
    String other = watched.submit(user, itsQueue, randomSize(2), label);
    others.add(other);
    if (watched.containers(other) > 0 && random.nextInt(4) > 0) {
      cluster.blacklist(other, hosts.get(0), true);
      cluster.ask(other, 1 + random.nextInt(4), randomSize(4), label, "");
      watched.settle();
    }
  }

  private void plantTrouble() {
    int trouble = random.nextInt(12);
    // The FairScheduler refuses an application whose queue may have a percentage of nothing.
    boolean refuses = setUp.isFair() && cluster.settings().values().toString().contains("%");
    if (trouble == 0 && forAm && !refuses) {
      unhealthy.addAll(hosts);
      unhealthy.forEach(host -> cluster.reportHealth(host, "a disk has failed"));
      watched.settle();
    } else if (trouble == 1 && !forAm) {
      blacklist.addAll(hosts.subList(random.nextInt(2), hosts.size()));
      blacklist.forEach(host -> cluster.blacklist(application, host, true));
    } else if (trouble == 2 && !forAm) {
      insistsOn = random.nextBoolean() ? "127.0.0.9" : pick(random, hosts);
    }
  }

  private Size randomSize(int mostSteps) {
    return new Size(512 * (1 + random.nextInt(mostSteps)), 1 + random.nextInt(3));
  }

  private void request() {
    if (forAm) {
      application = watched.submit("bob", queue, size, label);
    } else {
      cluster.ask(application, 1, size, label, insistsOn);
      watched.settle();
    }
  }

  long containersOfOthers() {
    return others.stream().mapToLong(watched::containers).sum();
  }

  boolean isGranted() {
    return watched.containers(application) > (forAm ? 0 : 1);
  }

  /** Gives back what was granted, and asks for the same once more. */
  void requestAgain() {
    if (forAm) {
      watched.kill(application);
    } else {
      cluster.releaseTasks(application);
    }
    request();
  }

  /**
   * Whether a healthy, unreserved node of its label has room, counting only those that it allows,
   * or all.
   */
  boolean someNodeHasRoom(boolean onlyAllowed) {
    return hosts.stream()
        .filter(host -> !unhealthy.contains(host) && !cluster.isReserved(host))
        .filter(host -> !onlyAllowed || allows(host))
        .map(watched::freeOn)
        .anyMatch(
            free ->
                free.mb() >= size.mb() && (!setUp.dominant() || free.vcores() >= size.vcores()));
  }

  private boolean allows(String host) {
    return !blacklist.contains(host) && (insistsOn.isEmpty() || insistsOn.equals(host));
  }

  /** Empties the spare node or, if that has been done, adds another. Returns whether it added. */
  boolean makeRoom() {
    boolean adds = ballast == null;
    if (adds) {
      hosts.add(watched.addNode(new Size(32_768, 64), label));
    } else {
      watched.kill(ballast);
      ballast = null;
    }
    return adds;
  }

  /** Returns whether there was anything to heal. */
  boolean healNodes() {
    boolean any = !unhealthy.isEmpty();
    unhealthy.forEach(host -> cluster.reportHealth(host, ""));
    unhealthy.clear();
    return any;
  }

  /** Returns whether the request had ruled anything out. */
  boolean allowAnyNode() {
    boolean any = !blacklist.isEmpty() || !insistsOn.isEmpty();
    blacklist.forEach(host -> cluster.blacklist(application, host, false));
    blacklist.clear();
    if (!insistsOn.isEmpty()) {
      cluster.relax(application, 1, size, label);
      insistsOn = "";
    }
    return any;
  }
}
