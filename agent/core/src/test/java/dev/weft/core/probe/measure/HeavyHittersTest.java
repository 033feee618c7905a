package dev.weft.core.probe.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeavyHittersTest {
  private static final long SECOND = 1_000_000_000L;

  private final HeavyHitters hitters = new HeavyHitters(0);

  @Test
  void fewValuesAreExactWhateverTheThreads() {
    IntStream.range(0, 60_000).parallel().forEach(i -> hitters.add("user" + i % 3, 1 + i % 3));

    assertThat(hitters.heaviest(2))
        .containsExactly(entry("user2", 60_000L), entry("user1", 40_000L));
  }

  @Test
  void heavyValuesThatComeLateInAFloodAreFoundAndNeverOverstated() {
    Random random = new Random(1);
    Map<Object, Long> truth = new HashMap<>();
    for (int i = 0; i < 300_000; i++) {
      boolean heavy = i > 100_000 && random.nextInt(5) == 0;
      String value = heavy ? "heavy" + random.nextInt(10) : "once" + i;
      hitters.add(value, 1);
      truth.merge(value, 1L, Long::sum);
    }

    List<Map.Entry<Object, Long>> found = hitters.heaviest(10);
    assertThat(found).hasSize(10).allMatch(each -> each.getKey().toString().startsWith("heavy"));
    for (Map.Entry<Object, Long> each : found) {
      long whole = truth.get(each.getKey());
      assertThat(each.getValue()).isBetween(whole * 9 / 10, whole);
    }
  }

  @Test
  void oneLargeWeightDisplacesManySmallOnes() {
    IntStream.range(0, 100_000).forEach(i -> hitters.add("once" + i, 1));
    hitters.add("large", 5000);

    assertThat(hitters.heaviest(1)).containsExactly(entry("large", 5000L));
  }

  @Test
  void weightIsForgottenAfterAMinute() {
    hitters.add("early", 5);
    hitters.advanceTo(30 * SECOND);
    hitters.add("early", 1);
    hitters.advanceTo(59 * SECOND);
    assertThat(hitters.heaviest(10)).containsExactly(entry("early", 6L));

    hitters.advanceTo(60 * SECOND);
    assertThat(hitters.heaviest(10)).containsExactly(entry("early", 1L));

    hitters.advanceTo(86_400 * SECOND);
    assertThat(hitters.heaviest(10)).isEmpty();
  }
}
