package dev.weft.core.probe.lifecycle;

import org.jspecify.annotations.Nullable;

/** A state that has ended, and how. */
final class PastState {
  final OpenState state;
  final String next;
  final @Nullable String event;
  final long endNanos;

  PastState(OpenState state, String next, @Nullable String event, long endNanos) {
    this.state = state;
    this.next = next;
    this.event = event;
    this.endNanos = endNanos;
  }
}
