package dev.weft.core.export;

import dev.weft.api.ReceiverFactory;
import java.util.Map;

/** A factory that ships with Weft, and can say where its receivers send. */
public interface BuiltInFactory extends ReceiverFactory {
  /** A URL or a folder for {@code status}, with no secrets. The settings have been validated. */
  String target(Map<String, String> settings);

  /** Whether it writes to this machine alone, so that it is worth waiting for at exit. */
  default boolean isLocal() {
    return false;
  }

  /**
   * Whether its receivers use libraries, and so are loaded anew after a full heap has broken a
   * class. Such a factory needs a public constructor without parameters.
   */
  default boolean usesLibraries() {
    return false;
  }

  /** The longest that a steady trickle of spans or records waits for others to share a batch. */
  default long longestLingerNanos() {
    return Linger.SHORTEST_NANOS;
  }
}
