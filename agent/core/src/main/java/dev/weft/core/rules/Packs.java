package dev.weft.core.rules;

import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules files that are built into the jar. */
public final class Packs {
  public static final String DEFAULT = "yarn";

  private static final List<String> NAMES =
      Arrays.asList(
          DEFAULT,
          "yarn-stores",
          "hadoop-rpc",
          "yarn-events",
          "yarn-lifecycles",
          "yarn-scheduler",
          "yarn-waits");

  private Packs() {}

  public static List<String> names() {
    return Collections.unmodifiableList(NAMES);
  }

  /** The pack's YAML in UTF-8, or null when there is no such pack. */
  public static @Nullable InputStream open(String name) {
    return NAMES.contains(name)
        ? Packs.class.getResourceAsStream("/packs/" + name + ".yaml")
        : null;
  }

  /** Null until the jar has been assembled. */
  static @Nullable InputStream openParsed(String name) {
    return Packs.class.getResourceAsStream("/packs/" + name + ParsedPacks.SUFFIX);
  }
}
