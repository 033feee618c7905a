package dev.weft.core.view;

import dev.weft.core.support.Durations;
import java.util.Locale;

/** Writes a histogram's values for people. */
public final class Amounts {
  private Amounts() {}

  /** The unit is a metric's: {@code s}, {@code By}, or a counted thing in braces. */
  public static String format(double amount, String unit) {
    return unit.equals("s")
        ? Durations.format(amount)
        : String.format(Locale.ROOT, "%,d", Math.round(amount)) + (unit.equals("By") ? " B" : "");
  }
}
