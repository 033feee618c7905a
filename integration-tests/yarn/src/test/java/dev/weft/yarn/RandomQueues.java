package dev.weft.yarn;

import static dev.weft.yarn.SchedulerSetUp.CAPACITY;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A tree of queues up to three deep, and limits for it. */
final class RandomQueues {
  /** Has no share and no limit, and only ever holds the spare node. */
  static final String SPARE = "root.spare";

  static final List<String> USERS = List.of("alice", "bob", "carol");

  final List<String> leaves = new ArrayList<>();

  private final Map<String, Integer> percentages = new TreeMap<>();
  private int queues;

  RandomQueues(Random random) {
    grow("root", 1, random);
  }

  private void grow(String parent, int depth, Random random) {
    int children = depth == 1 ? 2 + random.nextInt(2) : 1 + random.nextInt(3);
    int left = 100;
    for (int child = 1; child <= children; child++) {
      // Hadoop 2 needs every leaf's name to be unique.
      String path = parent + ".q" + ++queues;
      int percent = child == children ? left : 10 + random.nextInt(left / 2 - 9);
      left -= percent;
      percentages.put(path, percent);
      if (depth < 3 && random.nextInt(depth + 1) == 0) {
        grow(path, depth + 1, random);
      } else {
        leaves.add(path);
      }
    }
  }

  Map<String, String> unlimited() {
    Map<String, Integer> all = new TreeMap<>(percentages);
    all.put(SPARE, 0);
    return WatchedScheduler.queues(all);
  }

  /** Each limit is given under both schedulers' names; each ignores the other's. */
  Map<String, String> limited(Random random) {
    Map<String, String> settings = unlimited();
    percentages.forEach(
        (path, percent) -> {
          String prefix = CAPACITY + path;
          if (random.nextInt(3) == 0) {
            String max = "" + (percent + random.nextInt((100 - percent) / 2 + 1));
            settings.put(prefix + ".maximum-capacity", max);
            settings.put(prefix + ".accessible-node-labels.gpu.maximum-capacity", max);
            String amount = 512 * (2 + random.nextInt(10)) + " mb, " + (3 + random.nextInt(10));
            settings.put(
                "maxResources of queue " + path,
                random.nextBoolean() ? max + "%" : amount + " vcores");
          }
          if (random.nextInt(12) == 0) {
            String cap = "" + (1 + random.nextInt(2));
            settings.put(prefix + ".max-parallel-apps", cap);
            settings.put("maxRunningApps of queue " + path, cap);
          }
        });
    for (String leaf : leaves) {
      String prefix = CAPACITY + leaf;
      if (random.nextInt(3) == 0) {
        String share = pick(random, List.of("0.05", "0.1", "0.3", "0.5"));
        settings.put(prefix + ".maximum-am-resource-percent", share);
        settings.put("maxAMShare of queue " + leaf, share);
      }
      if (random.nextBoolean()) {
        settings.put(
            prefix + ".user-limit-factor", pick(random, List.of("0.2", "0.3", "0.5", "1")));
      }
      if (random.nextInt(3) == 0) {
        settings.put(prefix + ".minimum-user-limit-percent", pick(random, List.of("10", "50")));
      }
      if (random.nextInt(6) == 0) {
        settings.put(prefix + ".user-settings.bob.weight", pick(random, List.of("0.5", "0.8")));
      }
    }
    if (random.nextInt(10) == 0) {
      settings.put(CAPACITY + "user.bob.max-parallel-apps", "1");
      settings.put("maxRunningApps of user bob", "1");
    }
    return settings;
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
