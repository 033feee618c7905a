package dev.weft.yarn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A Spark release, with the class path that the Maven profile {@code jobs} resolved. */
public enum Spark {
  V3_5,
  V4_0;

  /** The class path, which has Spark's own shaded Hadoop client. */
  public String classPath() {
    try {
      return Files.readString(built(this + "/target/classpath.txt")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jar of the applications in {@code dev.weft.yarn.spark}. */
  public static Path applications() {
    return built("job/target/weft-spark-job.jar");
  }

  /** What Spark's scripts would add to a driver's JVM. Spark itself adds them to containers. */
  public static List<String> moduleFlags() {
    return Stream.of(
            "java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")
        .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
        .toList();
  }

  private static Path built(String name) {
    Path file = Hadoop.module().resolve("spark/" + name);
    if (!Files.exists(file)) {
      throw new IllegalStateException(
          file + " is missing; run: mvn -Pjobs -pl :weft-yarn-cluster -am package");
    }
    return file;
  }

  @Override
  public String toString() {
    return name().substring(1).replace('_', '.');
  }
}
