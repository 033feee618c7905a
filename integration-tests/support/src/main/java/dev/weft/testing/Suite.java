package dev.weft.testing;

import java.util.Locale;

/** How much is tested. Each suite has the tests of those before it. */
public enum Suite {
  QUICK,
  CI,
  FULL;

  /** Maven sets {@code weft.suite}. Without it, as in an IDE, whatever is asked for runs. */
  static Suite chosen() {
    return valueOf(System.getProperty("weft.suite", "full").toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
