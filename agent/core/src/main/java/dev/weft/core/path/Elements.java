package dev.weft.core.path;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets a path give one object or many. */
public final class Elements {
  private Elements() {}

  /**
   * The members of a collection, map or array, or else the one object. Iterating runs the host's
   * code, which may throw.
   */
  public static Iterable<?> of(@Nullable Object many) {
    if (many == null) {
      return Collections.emptyList();
    } else if (many instanceof Iterable) {
      return (Iterable<?>) many;
    } else if (many instanceof Map) {
      return ((Map<?, ?>) many).values();
    }
    return many instanceof Object[] ? Arrays.asList((Object[]) many) : Collections.singleton(many);
  }
}
