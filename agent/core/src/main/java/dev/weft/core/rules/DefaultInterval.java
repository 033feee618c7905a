package dev.weft.core.rules;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weft.core.support.Log;
import dev.weft.core.support.OtelEnvironment;
import dev.weft.core.support.Text;

/** The {@code interval} of a rules file that has none. */
final class DefaultInterval {
  private static final String VARIABLE = "OTEL_METRIC_EXPORT_INTERVAL";
  private static final int USUAL_MILLIS = 10_000;
  private static final int SHORTEST_MILLIS = 10;

  static final long NANOS = MILLISECONDS.toNanos(millisIn(OtelEnvironment.ofThisJvm()));

  private DefaultInterval() {}

  private static int millisIn(OtelEnvironment environment) {
    String typed = environment.get(VARIABLE);
    if (typed == null) {
      return USUAL_MILLIS;
    }
    if (typed.matches("\\d{1,9}") && Integer.parseInt(typed) >= SHORTEST_MILLIS) {
      return Integer.parseInt(typed);
    }
    Log.say(
        environment.spelling(VARIABLE)
            + ": "
            + Text.quote(typed)
            + " is not a number of milliseconds from 10 up (the value is ignored)");
    return USUAL_MILLIS;
  }
}
