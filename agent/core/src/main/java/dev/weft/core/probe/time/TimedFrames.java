package dev.weft.core.probe.time;

import dev.weft.core.probe.WovenMethod;
import dev.weft.core.support.GeneratedNames;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Knows one rule's methods when it sees them on a stack. A frame has no signature, so it may take
 * an overload for one of them.
 */
final class TimedFrames {
  private final ConcurrentMap<String, List<WovenMethod>> byFrameName = new ConcurrentHashMap<>();

  void add(WovenMethod method) {
    List<WovenMethod> fresh = new CopyOnWriteArrayList<>();
    List<WovenMethod> known = byFrameName.putIfAbsent(frameName(method), fresh);
    (known != null ? known : fresh).add(method);
  }

  boolean contains(StackTraceElement frame) {
    List<WovenMethod> namesakes = byFrameName.get(frame.getMethodName());
    if (namesakes != null) {
      for (WovenMethod method : namesakes) {
        if (isOf(frame, method)) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean isOf(StackTraceElement frame, WovenMethod method) {
    return frame.getMethodName().equals(frameName(method))
        && (method.isProxy()
            ? GeneratedNames.isGenerated(frame.getClassName())
            : frame.getClassName().equals(method.className()));
  }

  private static String frameName(WovenMethod method) {
    return method.isConstructor() ? "<init>" : method.name();
  }
}
