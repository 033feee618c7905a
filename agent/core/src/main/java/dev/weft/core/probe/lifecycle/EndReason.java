package dev.weft.core.probe.lifecycle;

import java.util.Locale;

/** Why this JVM stopped following an entity: the values of {@code weft.lifecycle.end}. */
enum EndReason {
  /** It reached an end state. */
  FINISHED,
  /** The rule ran short of room. */
  EVICTED,
  /** The host dropped it without a last event. */
  ABANDONED,
  /** The rule was removed, or changed to follow something else. */
  FLUSHED;

  final String label = name().toLowerCase(Locale.ROOT);

  /** Whether another JVM, or this one later, is likely to follow it to its real end. */
  boolean mayGoOnElsewhere() {
    return this == ABANDONED || this == FLUSHED;
  }
}
