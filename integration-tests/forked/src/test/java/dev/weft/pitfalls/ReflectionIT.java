package dev.weft.pitfalls;

import static dev.weft.pitfalls.LiveChanges.attach;
import static dev.weft.pitfalls.LiveChanges.detach;
import static dev.weft.pitfalls.LiveChanges.reload;
import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.Mirror;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jvm;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reflection shows the same of a class, however often Weft retransforms it. */
@InSuite(Suite.CI)
class ReflectionIT {
  private static final String RULES =
      "max_methods: 100000\nrules: [{%s: '{com.google,org.springframework,made}.**#{*,new}'}]";

  private static final String TAG =
      """
      package made;
      import java.lang.annotation.*;
      import java.util.*;
      @Retention(RetentionPolicy.RUNTIME)
      @Target({ElementType.TYPE, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.FIELD,
          ElementType.PARAMETER, ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
      @interface Tag { String value() default "none"; }
      """;

  /** What the libraries lack. There are two of each, to be loaded before and after the attach. */
  private static final String OF_JAVA_8 =
      """
      @Tag("class") class Orders#<@Tag("variable") T extends Comparable<T>>
          extends @Tag("parent") ArrayList<T> {
        @Tag("field") Map<@Tag("key") String, T> byId;
        @Tag("method") <R> List<@Tag("result") R> find(@Tag("this") Orders#<T> this,
            @Tag("parameter") final long id, T... others) throws @Tag("thrown") Exception {
          class Local { Local(@Tag("local") int size) {} }
          return null;
        }
        class Line { Line(@Tag("inner") final String sku) {} }
        enum State { OPEN("o"); State(@Tag("enum") String code) {} }
      }
      """;

  private static final String OF_JAVA_17 =
      """
      sealed interface Shape# permits Point# { default int area(int scale) { return 0; } }
      record Point#<T>(@Tag("x") int x, List<@Tag("item") T> rest) implements Shape# { Point# {} }
      """;

  @ParameterizedTest
  @MethodSource("dev.weft.testing.Jdks#all")
  void realLibrariesLookTheSameAfterAttachReloadAndDetach(Jdk jdk) throws IOException {
    boolean modern = jdk.version() >= 17;
    String each = OF_JAVA_8 + (modern ? OF_JAVA_17 : "");
    Path made =
        Javac.compile(
            "-parameters --release " + Math.min(17, jdk.version()),
            TAG + each.replace("#", "Early") + each.replace("#", "Late"));
    List<String> early = classesIn(made, "Early");
    List<String> late = classesIn(made, "Late");
    early.addAll(classesIn("guava", "com/google/common/cache/.*"));
    late.addAll(classesIn("guava", "com/google/common/eventbus/.*"));
    Jvm mirror =
        jvm(Mirror.class)
            .on(jdk)
            .withClassPath(made)
            .withClassPath(Jars.libraries("guava", "failureaccess"));
    if (modern) {
      early.addAll(classesIn("spring-core", "org/springframework/aot/hint/(?!.*Kt)[^/]*"));
      late.addAll(classesIn("spring-core", "org/springframework/core/env/.*"));
      mirror.withClassPath(Jars.libraries("spring-core", "spring-jcl"));
    }
    List<String> all = Stream.concat(early.stream(), late.stream()).toList();
    Set<String> expected;
    try (Fork plain = mirror.start()) {
      expected = look(plain, all);
    }
    assertThat(expected)
        .hasSizeGreaterThan(1000)
        .anyMatch(line -> line.matches(".*LocalCache.*\\( key true.*"))
        .anyMatch(line -> line.matches(".*OrdersLate.*method.*result.*\\( id true 16.*"));

    try (Fork host = mirror.start()) {
      look(host, early);
      assertThat(attach(host, RULES.formatted("time")))
          .containsPattern("(woven|recording) +[\\d,]{3,} ");
      assertSame("after attach", look(host, all), expected);
      reload(host, RULES.formatted("sample: 0, trace"));
      assertSame("after a reload", look(host, all), expected);
      detach(host);
      assertSame("after detach", look(host, all), expected);
      assertThat(host.stderr()).doesNotContain("skipped", "lost");
    }
  }

  private static void assertSame(String when, Set<String> seen, Set<String> expected) {
    assertThat(seen.stream().filter(line -> !expected.contains(line)).limit(3)).as(when).isEmpty();
    assertThat(seen.size()).as(when).isEqualTo(expected.size());
  }

  private static Set<String> look(Fork mirror, List<String> classes) throws IOException {
    mirror.ask(String.join(" ", classes));
    return new HashSet<>(Files.readAllLines(mirror.folder().resolve("seen.txt")));
  }

  private static List<String> classesIn(Path folder, String word) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return names(files.map(file -> folder.relativize(file).toString()), ".*" + word + ".*");
    }
  }

  private static List<String> classesIn(String library, String pattern) throws IOException {
    try (JarFile jar = new JarFile(Jars.library(library).toFile())) {
      return names(jar.stream().map(JarEntry::getName), pattern);
    }
  }

  private static List<String> names(Stream<String> files, String pattern) {
    return new ArrayList<>(
        files
            .filter(file -> file.matches(pattern) && file.matches("[^-]*\\.class"))
            .map(file -> file.replaceFirst("\\.class$", "").replace('/', '.'))
            .toList());
  }
}
