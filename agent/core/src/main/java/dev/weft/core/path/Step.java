package dev.weft.core.path;

import org.jspecify.annotations.Nullable;

/** One step of a path: a {@link Member} or a {@link Lookup}. */
public abstract class Step {
  Step() {}

  /** The next object, null when absent, or a {@link PathFailure}. */
  abstract @Nullable Object take(Object from, Roots roots);
}
