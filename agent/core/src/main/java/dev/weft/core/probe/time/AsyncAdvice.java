package dev.weft.core.probe.time;

import dev.weft.core.probe.ResultKind;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.Rule;
import org.jspecify.annotations.Nullable;

/** Tells a user whose rule would take the start of some work for the whole of it. */
final class AsyncAdvice {
  private final boolean isAsync;
  private final boolean hasChosen;

  AsyncAdvice(Rule rule) {
    isAsync = rule.section().flag("async");
    hasChosen = rule.isFromPack() || rule.section().has("async") || rule.section().has("until");
  }

  /** Returns advice on a method, or null if it needs none or the rule has already chosen. */
  @Nullable String on(WovenMethod woven) {
    String method = woven.shortName();
    ResultKind kind = woven.resultKind();
    if (kind == ResultKind.OPAQUE && isAsync) {
      return method
          + " is declared to return a plain Future or a stream, which async cannot follow;"
          + " name the method that ends the call under \"until\"";
    } else if (hasChosen) {
      return null;
    }
    switch (kind) {
      case FUTURE:
        return method
            + " returns a future, and is timed only until it returns;"
            + " add \"async: true\" to wait for the result";
      case SUSPENDING:
        return method
            + " is a suspend function, and each resumption counts as a call;"
            + " add \"async: true\" to time it whole";
      case OPAQUE:
        return method
            + " returns a Future or a stream, and is timed only until it returns;"
            + " name the method that ends the call under \"until\", or add \"async: false\"";
      default:
        return null;
    }
  }
}
