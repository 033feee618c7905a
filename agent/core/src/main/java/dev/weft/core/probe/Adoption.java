package dev.weft.core.probe;

import dev.weft.api.SpanContext;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The parent of every span in this JVM that has no other, on any thread. It lets only so many of
 * them be sampled, so that a JVM which lives long cannot swell its trace.
 */
public final class Adoption {
  private final SpanContext parent;
  private final boolean remote;
  private final AtomicInteger room;

  public Adoption(SpanContext parent, boolean remote, int mostSampled) {
    this.parent = parent;
    this.remote = remote;
    room = new AtomicInteger(mostSampled);
  }

  public SpanContext parent() {
    return parent;
  }

  /** Whether the parent is another JVM's span. */
  public boolean isRemote() {
    return remote;
  }

  /** Whether one more child may be sampled. */
  public boolean takeRoom() {
    return room.get() > 0 && room.getAndDecrement() > 0;
  }
}
