package dev.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queue trees, limits, nodes, loads and requests on a real scheduler. {@code
 * weft.waits.cases} and {@code weft.waits.seed} make the run longer, or another.
 */
@InSuite(Suite.FULL)
class RandomWaitsIT {
  private static final int CASES = Integer.getInteger("weft.waits.cases", 12);
  private static final long SEED = Long.getLong("weft.waits.seed", 1);

  /** A scheduler cannot be given another tree of queues while it runs. */
  private static final int CASES_PER_TREE = 15;

  /** A seed does not fix what an asynchronous scheduler does, so those are for the long run. */
  static List<SchedulerSetUp> setUps() {
    return SchedulerSetUp.chosen("3.3.6-capacity|3.5.0-fair");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("setUps")
  void namedLimitIsTheOneThatBinds(SchedulerSetUp setUp) {
    Map<WaitOracle.Verdict, Integer> verdicts = new EnumMap<>(WaitOracle.Verdict.class);
    Map<String, Integer> causes = new TreeMap<>();
    List<String> wrong = new ArrayList<>();
    Random seeds = new Random(SEED * 31 + setUp.toString().hashCode());
    for (int done = 0; done < CASES; ) {
      RandomQueues tree = new RandomQueues(new Random(seeds.nextLong()));
      try (WatchedScheduler watched =
          new WatchedScheduler("random", setUp, tree.unlimited(), WatchedScheduler.QUICK_RULES)) {
        for (int last = Math.min(CASES, done + CASES_PER_TREE); done < last; ) {
          RandomLoad load = new RandomLoad(new Random(seeds.nextLong()), tree, setUp, watched);
          WaitOracle oracle = new WaitOracle(watched, load);
          WaitOracle.Verdict verdict = oracle.judge();
          verdicts.merge(verdict, 1, Integer::sum);
          if (verdict != WaitOracle.Verdict.SERVED) {
            causes.merge(oracle.firstCause(), 1, Integer::sum);
            done++;
          }
          if (verdict == WaitOracle.Verdict.WRONG) {
            wrong.add(oracle.story());
          } else if (verdict != WaitOracle.Verdict.SERVED && verdict != WaitOracle.Verdict.RIGHT) {
            System.out.println(verdict + ": " + oracle.story());
          }
          // Hadoop 3.3 can crash when an application that is over a cap is killed.
          watched.cluster.configure(tree.unlimited());
          watched.clear();
        }
      }
    }
    System.out.println("waits on " + setUp + ": " + verdicts + " " + causes);

    assertThat(wrong).isEmpty();
    // A short run cannot show a rate, so it may miss one.
    assertThat(verdicts.get(WaitOracle.Verdict.RIGHT))
        .isGreaterThanOrEqualTo(Math.min(CASES - 1, (int) Math.ceil(0.95 * CASES)));
  }
}
