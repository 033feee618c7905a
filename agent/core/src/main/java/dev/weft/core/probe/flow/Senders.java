package dev.weft.core.probe.flow;

import dev.weft.core.probe.WovenMethod;
import dev.weft.core.support.GeneratedNames;

/** Finds who called a woven method, by walking the stack. */
final class Senders {
  static final String UNKNOWN = "unknown";

  private Senders() {}

  /** The simple name of the top-level class that called it, past any overloads and bridges. */
  static String callerOf(WovenMethod method) {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    int woven = 0;
    while (woven < frames.length && !frames[woven].getClassName().endsWith("Hook")) {
      woven++;
    }
    woven++;
    for (int i = woven + 1; i < frames.length; i++) {
      if (!isPartOfCall(frames[i], frames[woven], method)) {
        return topLevelName(GeneratedNames.stable(frames[i].getClassName()));
      }
    }
    return UNKNOWN;
  }

  /** A constructor is called through those of its subclasses. */
  private static boolean isPartOfCall(
      StackTraceElement frame, StackTraceElement woven, WovenMethod method) {
    String className = frame.getClassName();
    boolean sameMethod =
        frame.getMethodName().equals(woven.getMethodName())
            && (method.isConstructor() || className.equals(woven.getClassName()));
    return sameMethod
        || className.startsWith("java.lang.reflect.")
        || className.startsWith("jdk.internal.reflect.")
        || className.startsWith("sun.reflect.");
  }

  private static String topLevelName(String className) {
    int start = className.lastIndexOf('.') + 1;
    int nested = className.indexOf('$', start + 1);
    return className.substring(start, nested < 0 ? className.length() : nested);
  }
}
