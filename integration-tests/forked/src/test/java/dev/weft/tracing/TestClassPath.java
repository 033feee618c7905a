package dev.weft.tracing;

import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The jars that the profile {@code libraries} adds to the tests, with all that those need. */
final class TestClassPath {
  private TestClassPath() {}

  static Path[] jars() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().matches("(?!weft-).*\\.jar"))
        .toArray(Path[]::new);
  }
}
