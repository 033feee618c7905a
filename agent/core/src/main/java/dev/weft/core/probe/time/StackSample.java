package dev.weft.core.probe.time;

import dev.weft.api.Attributes;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.support.GeneratedNames;
import dev.weft.core.support.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A thread's stack, as it was at some moment between two readings of the clock. */
final class StackSample {
  /** Of a deep stack, where the thread was and how the call got there are kept. */
  private static final int INNERMOST_FRAMES = 40;

  private static final int OUTERMOST_FRAMES = 24;

  final StackTraceElement[] frames;
  final long fromNanos;
  final long toNanos;

  StackSample(StackTraceElement[] frames, long fromNanos, long toNanos) {
    this.frames = frames;
    this.fromNanos = fromNanos;
    this.toNanos = toNanos;
  }

  /** The most frequent stack among the samples of one call, as attributes of its span. */
  static Attributes summarize(List<StackSample> samples, WovenMethod method) {
    List<String> stacks = new ArrayList<>();
    for (StackSample sample : samples) {
      stacks.add(sample.textDownTo(method));
    }
    String commonest = null;
    int matches = 0;
    for (String stack : stacks) {
      int frequency = Collections.frequency(stacks, stack);
      if (frequency > matches) {
        commonest = stack;
        matches = frequency;
      }
    }
    return commonest == null
        ? Attributes.EMPTY
        : Attributes.builder()
            .put(Names.STACK, commonest)
            .put(Names.STACK_SAMPLES, (long) stacks.size())
            .put(Names.STACK_MATCHES, (long) matches)
            .build();
  }

  /** Leaves out the method's callers, which in a server are dozens of frames that never differ. */
  private String textDownTo(WovenMethod method) {
    int depth = frames.length;
    while (depth > 0 && !TimedFrames.isOf(frames[depth - 1], method)) {
      depth--;
    }
    depth = depth == 0 ? frames.length : depth;
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < depth; i++) {
      if (i < INNERMOST_FRAMES || i >= depth - OUTERMOST_FRAMES) {
        append(frames[i], text);
      } else if (i == INNERMOST_FRAMES) {
        text.append("\t... ").append(depth - OUTERMOST_FRAMES - i).append(" more\n");
      }
    }
    return text.toString();
  }

  private static void append(StackTraceElement frame, StringBuilder text) {
    // Made anew, so that it prints without its loader and module, and under a lasting name.
    StackTraceElement plain =
        new StackTraceElement(
            GeneratedNames.stable(frame.getClassName()),
            frame.getMethodName(),
            frame.getFileName(),
            frame.getLineNumber());
    text.append("\tat ").append(plain).append('\n');
  }
}
