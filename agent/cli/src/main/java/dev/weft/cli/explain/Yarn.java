package dev.weft.cli.explain;

import dev.weft.cli.recording.Entry;
import dev.weft.cli.recording.SpanEntry;
import dev.weft.core.support.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The names that the {@code yarn-lifecycles} pack and the lifecycle verb put on spans. */
final class Yarn {
  static final String APP = "yarn.app";
  static final String ATTEMPT = "yarn.am";
  static final String CONTAINER = "yarn.container";
  static final String NODE_CONTAINER = "yarn.nm.container";

  static final String STATE = "weft.lifecycle.state";
  static final String NEXT_STATE = "weft.lifecycle.next_state";

  private static final List<String> RULES = Arrays.asList(APP, ATTEMPT, CONTAINER, NODE_CONTAINER);
  private static final List<String> ENDS =
      Arrays.asList("FINISHED", "FAILED", "KILLED", "COMPLETED", "EXPIRED", "RELEASED", "DONE");
  private static final List<String> ENDINGS = Arrays.asList("KILLING", "FINAL_SAVING", "FINISHING");

  private Yarn() {}

  /** The id of the application whose own entry this is, or whose attempt's or container's. */
  static @Nullable String applicationOf(Entry entry) {
    return RULES.contains(ruleOf(entry)) ? entry.text("weft.lifecycle.root") : null;
  }

  static String ruleOf(Entry entry) {
    return Objects.toString(entry.text(Names.RULE), "");
  }

  static boolean isEnd(@Nullable String state) {
    return ENDS.contains(state);
  }

  /** Whether an application in this state will never start, if it has not. */
  static boolean isEndingOrEnd(@Nullable String state) {
    return ENDINGS.contains(state) || isEnd(state);
  }

  /** Whether the span is an application's first since its submission, and not since a restart. */
  static boolean followsSubmission(Entry span) {
    return ruleOf(span).equals(APP) && "NEW".equals(span.text(STATE)) && !isRecovery(span);
  }

  static boolean isRecovery(Entry span) {
    return "RECOVER".equals(span.text("weft.lifecycle.event"));
  }

  /** An application is NEW from its submission, which is before its first event is handled. */
  static long startOfState(SpanEntry span) {
    Object millis = span.attributes().get("yarn.app.submit_time");
    return followsSubmission(span) && millis instanceof Long && (Long) millis > 0
        ? Math.min(span.start(), (Long) millis * 1_000_000)
        : span.start();
  }
}
