package dev.weft.yarn;

import dev.weft.core.control.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Judges Weft's answer by the scheduler's deeds alone. It lifts the limit that is named, and the
 * next that is named, until the request is granted. That proves the last. Each earlier one must be
 * borne out as well: by the request waiting again when only that setting is put back, by Hadoop's
 * own words, or for nodes by the containers that the AMs hold.
 */
final class WaitOracle {
  enum Verdict {
    /** It did not have to wait, and Weft named no cause. */
    SERVED,
    RIGHT,
    UNKNOWN,
    /** One of the limits that were named could not be tested by itself. */
    UNPROVEN,
    WRONG
  }

  private static final String MAXIMUM = "maximum-capacity";
  private static final int MAX_LIFTS = 12;
  private static final int ROUNDS_TO_BE_SURE = 6;
  private static final Map<String, String> HADOOPS_WORDS =
      Map.of(
          "am_limit", ".*(Queue's AM resource limit exceeded|exceeds maximum AM resource).*",
          "user_am_limit", ".*User's AM resource limit exceeded.*");

  private record Lift(String setting, @Nullable String was, boolean borneOut) {}

  private final WatchedScheduler watched;
  private final RandomLoad load;
  private final List<Tree> answers = new ArrayList<>();
  private final List<Lift> lifts = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final Map<String, Long> containersOfOthersAtLift = new HashMap<>();
  private boolean totalGrew;

  WaitOracle(WatchedScheduler watched, RandomLoad load) {
    this.watched = watched;
    this.load = load;
  }

  Verdict judge() {
    while (!isGranted()) {
      Optional<Tree> answer = watched.currentWait(load.application);
      if (answer.isEmpty()) {
        continue;
      }
      answers.add(answer.get());
      if (answer.get().get("cause").text().equals("unknown")) {
        return Verdict.UNKNOWN;
      } else if (isGranted()) {
        return wrong("it was granted with nothing lifted");
      } else if (answer.get().get("setting").text().endsWith(".capacity")) {
        remarks.add("a capacity cannot be raised without lowering others");
        return Verdict.UNPROVEN;
      } else if (lifts.size() == MAX_LIFTS || !lift(answer.get())) {
        return wrong("there is no such limit left to lift");
      }
    }
    return lifts.isEmpty() ? Verdict.SERVED : judgeEarlierLifts();
  }

  String firstCause() {
    return answers.get(0).get("cause").text();
  }

  String story() {
    StringBuilder story = new StringBuilder(String.join("; ", remarks));
    answers.forEach(answer -> story.append("\n  ").append(answer.raw()));
    return story.toString();
  }

  private boolean isGranted() {
    if (!load.isGranted()) {
      watched.cluster.settle(ROUNDS_TO_BE_SURE);
    }
    return load.isGranted();
  }

  private boolean lift(Tree answer) {
    String cause = answer.get("cause").text();
    switch (cause) {
      case "cluster_full", "no_node_fits" -> {
        lifts.add(new Lift("", null, !load.someNodeHasRoom(false)));
        totalGrew |= load.makeRoom();
        return true;
      }
      case "no_usable_node" -> {
        lifts.add(new Lift("", null, true));
        return load.healNodes();
      }
      case "placement" -> {
        lifts.add(new Lift("", null, !load.someNodeHasRoom(true)));
        return load.allowAnyNode();
      }
      default -> {
        String setting = answer.get("setting").text();
        String words = watched.cluster.diagnostics(load.application);
        boolean fresh = lifts.stream().noneMatch(earlier -> earlier.setting.equals(setting));
        boolean agrees = words.matches(HADOOPS_WORDS.getOrDefault(cause, "(?!)"));
        lifts.add(new Lift(setting, watched.cluster.settings().get(setting), agrees));
        containersOfOthersAtLift.put(setting, load.containersOfOthers());
        watched.lift(setting);
        return fresh;
      }
    }
  }

  private Verdict judgeEarlierLifts() {
    Verdict verdict = Verdict.RIGHT;
    for (Lift lift : lifts.subList(0, lifts.size() - 1)) {
      Verdict own = lift.borneOut ? Verdict.RIGHT : putBack(lift);
      if (own == Verdict.WRONG) {
        return wrong("it is granted without lifting " + lift.setting);
      } else if (own == Verdict.UNPROVEN) {
        remarks.add("not borne out: " + lift);
        verdict = own;
      }
    }
    return verdict;
  }

  private Verdict putBack(Lift lift) {
    if (lift.setting.isEmpty()) {
      return Verdict.UNPROVEN;
    }
    Map<String, String> lifted = watched.cluster.settings();
    Map<String, String> putBack = watched.cluster.settings();
    putBack.compute(lift.setting, (name, value) -> lift.was);
    watched.cluster.configure(putBack);
    load.requestAgain();
    boolean waits = !isGranted();
    watched.cluster.configure(lifted);
    if (!waits) {
      return isAnotherLimitNow(lift) ? Verdict.UNPROVEN : Verdict.WRONG;
    }
    // If it is not granted now, something else held it back, and the trial shows nothing.
    return isGranted() ? Verdict.RIGHT : Verdict.UNPROVEN;
  }

  /**
   * A setting that is put back need not be the limit that it was. The same percentage of a larger
   * cluster or parent is more, and a user's share grows when the others have been served.
   */
  private boolean isAnotherLimitNow(Lift lift) {
    boolean parentGrew =
        lifts.stream()
            .map(Lift::setting)
            .filter(other -> !other.equals(lift.setting) && other.endsWith(MAXIMUM))
            .anyMatch(
                other ->
                    lift.setting.endsWith(MAXIMUM)
                        && lift.setting.startsWith(other.replace(MAXIMUM, "")));
    boolean othersWereServed =
        lift.setting.matches(".*(weight|minimum-user-limit-percent)")
            && load.containersOfOthers() > containersOfOthersAtLift.get(lift.setting);
    remarks.add(
        "the cluster grew: %s, its parent grew: %s, others were served: %s"
            .formatted(totalGrew, parentGrew, othersWereServed));
    return totalGrew || parentGrew || othersWereServed;
  }

  private Verdict wrong(String why) {
    remarks.add(why);
    return Verdict.WRONG;
  }
}
