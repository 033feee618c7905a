package dev.weft.pitfalls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.pitfalls.hosts.Rival;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Jars for forked JVMs: real libraries, and ones made on the spot. */
public final class Jars {
  private Jars() {}

  static Path library(String artifact) {
    return Project.file("integration-tests/forked/target/jars/" + artifact + ".jar");
  }

  public static Path[] libraries(String... artifacts) {
    return Stream.of(artifacts).map(Jars::library).toArray(Path[]::new);
  }

  static Path[] springBoot() {
    return libraries(
        ("spring-boot spring-boot-autoconfigure spring-aop spring-beans spring-context spring-core"
                + " spring-expression spring-jcl spring-web spring-webmvc tomcat-embed-core"
                + " jakarta.annotation-api micrometer-commons micrometer-observation")
            .split(" "));
  }

  /** The flag that adds {@link Rival}, which must be on the class path. */
  static String rivalAgent() throws IOException {
    String manifest =
        "Premain-Class: " + Rival.class.getName() + "\nCan-Retransform-Classes: true\n";
    return "-javaagent:" + of(Map.of("META-INF/MANIFEST.MF", manifest.getBytes(UTF_8)));
  }

  static Path of(Map<String, byte[]> entries) throws IOException {
    Path jar = Scratch.folder().resolve("made.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(0);
      for (var entry : entries.entrySet()) {
        out.putNextEntry(new JarEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return jar;
  }
}
