package dev.weft.core.export;

import static dev.weft.core.export.Samples.calls;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Point;
import java.util.List;
import org.junit.jupiter.api.Test;

class LastDeliveredTest {
  private final LastDelivered last = new LastDelivered();

  @Test
  void seriesAreKnownAgainWhereverTheyStandInAReading() {
    assertThat(deliver(calls("a", 1), calls("b", 1))).containsExactly("a", "b");
    assertThat(deliver(calls("a", 1), calls("b", 2))).containsExactly("b");
    assertThat(deliver(calls("c", 1), calls("b", 2), calls("a", 1))).containsExactly("c");
  }

  @Test
  void seriesThatWasGoneIsForgottenEvenIfAnotherTookItsPlace() {
    deliver(calls("a", 1));
    deliver(calls("b", 1));

    assertThat(deliver(calls("a", 1), calls("b", 1))).containsExactly("a");
  }

  private List<Object> deliver(Point... points) {
    List<MetricPoint> changed = last.changed(MetricPoint.of(Samples.histogram(points)), false);
    last.delivered(changed);
    return changed.stream().map(series -> series.point().attributes().get("table")).toList();
  }
}
