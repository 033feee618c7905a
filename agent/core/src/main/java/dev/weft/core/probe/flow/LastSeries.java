package dev.weft.core.probe.flow;

import dev.weft.core.metrics.Instrument;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Series;
import org.jspecify.annotations.Nullable;

/** Spares a lookup, since the items of a route nearly all have the same sender and handler. */
final class LastSeries<S extends Series> {
  private @Nullable Found<S> last;

  /** Always for the same instrument. */
  S in(Instrument<S> instrument, Key key) {
    Found<S> found = last;
    if (found != null && found.key.equals(key) && !found.series.hasEnded()) {
      return found.series;
    }
    S series = instrument.series(key);
    if (!instrument.isOverflow(series)) {
      last = new Found<>(key.copy(), series);
    }
    return series;
  }

  /** Final fields, so that threads can share one without a lock. */
  private static final class Found<S> {
    final Key key;
    final S series;

    Found(Key key, S series) {
      this.key = key;
      this.series = series;
    }
  }
}
