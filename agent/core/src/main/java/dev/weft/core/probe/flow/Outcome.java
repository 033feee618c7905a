package dev.weft.core.probe.flow;

import dev.weft.api.Attributes;
import dev.weft.core.metrics.Timer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a route's items are handled, with its series. A route keeps its latest, which
 * spares the lookups, since nearly all of its items have the same.
 */
final class Outcome {
  final Timer duration;

  /** Null for items that were not seen to be posted. */
  final @Nullable Timer wait;

  /** What its spans have in common. */
  final Attributes spanAttributes;

  private final @Nullable Object[] handler;
  private final @Nullable Object @Nullable [] destination;
  private final @Nullable String errorType;
  private final boolean forwarded;

  Outcome(
      @Nullable Object[] handler,
      Handling handling,
      @Nullable String errorType,
      Timer duration,
      @Nullable Timer wait,
      Attributes spanAttributes) {
    this.handler = handler;
    this.destination = handling.destination;
    this.errorType = errorType;
    this.forwarded = handling.isForwarded();
    this.duration = duration;
    this.wait = wait;
    this.spanAttributes = spanAttributes;
  }

  boolean fits(@Nullable Object[] itsHandler, Handling handling, @Nullable String itsErrorType) {
    return forwarded == handling.isForwarded()
        && Objects.equals(errorType, itsErrorType)
        && Arrays.equals(handler, itsHandler)
        && Arrays.equals(destination, handling.destination)
        && !duration.hasEnded()
        && (wait == null || !wait.hasEnded());
  }
}
