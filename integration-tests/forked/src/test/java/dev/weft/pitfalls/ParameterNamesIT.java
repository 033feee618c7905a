package dev.weft.pitfalls;

import static dev.weft.pitfalls.LiveChanges.attach;
import static dev.weft.pitfalls.LiveChanges.detach;
import static dev.weft.pitfalls.LiveChanges.reload;
import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jdks;
import dev.weft.testing.Jvm;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Parameter names where they are hardest to keep, on the JDKs that would lose them. */
@InSuite(Suite.CI)
class ParameterNamesIT {
  private static final String RULES = "rules: [{time: 'Host$*#find', name: %s}]";
  private static final String FLAGS = "-parameters --release 8";

  /** Each line of input names classes. It calls their method, and prints its parameters' names. */
  private static final String HOST =
      """
      import java.lang.reflect.*;
      class Host {
        static class Absent {}
        public static class Plain { public static void find(int id, int page) {} }
        public static class NoFile { public static void find(int id, int page) {} }
        public static class Stale { int id, page; public static void find(int id, int page) {} }
        public static class Partial {
          public static void find(int id, int page) {} private void use(Absent absent) {} }
        public static class PartialNoFile {
          public static void find(int id, int page) {} private void use(Absent absent) {} }
        public static class PartialStale {
          public static void find(int id, int page) {} private void use(Absent absent) {} }

        public static void main(String[] arguments) throws Exception {
          for (java.util.Scanner in = new java.util.Scanner(System.in); in.hasNextLine(); ) {
            java.util.Set<String> seen = new java.util.TreeSet<>();
            for (String name : in.nextLine().split(" ")) {
              Method find = Class.forName("Host$" + name).getMethod("find", int.class, int.class);
              find.invoke(null, 1, 2);
              try {
                seen.add(java.util.Arrays.toString(find.getParameters()));
              } catch (MalformedParametersException e) {
                seen.add("malformed");
              }
            }
            System.out.println(seen);
          }
        }
      }
      """;

  private static final String WHOLE = "[[int id, int page]]";

  /**
   * An agent that rewrites a retransformed class afresh, and so numbers its constants in its own
   * way.
   */
  private static final String RENUMBERER =
      """
      import java.lang.instrument.*;
      import net.bytebuddy.jar.asm.*;
      public class Renumberer implements ClassFileTransformer {
        public static void premain(String argument, Instrumentation given) {
          given.addTransformer(new Renumberer(), true);
        }
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined,
            java.security.ProtectionDomain domain, byte[] bytes) {
          if (redefined == null || !name.startsWith("Host$")) return null;
          ClassWriter writer = new ClassWriter(0);
          writer.newUTF8("shifts the rest");
          new ClassReader(bytes).accept(writer, 0);
          return writer.toByteArray();
        }
      }
      """;

  static List<Jdk> jdks() {
    return Jdks.among(8, 17);
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void classWithoutATrueClassFileIsKeptWholeOrLeftAloneWithAReason(Jdk jdk) throws IOException {
    String all = "Plain NoFile Stale Partial PartialNoFile PartialStale";
    Path classes = Javac.compile(FLAGS, HOST);
    Path newer = Javac.compile(FLAGS, HOST.replace("int id, int page", "int page, int id"));
    Files.delete(classes.resolve("Host$Absent.class"));
    try (Fork host = jvm("Host").on(jdk).withClassPath(classes).start()) {
      assertThat(host.ask(all)).isEqualTo(WHOLE);
      for (String prefix : List.of("Host$", "Host$Partial")) {
        Files.delete(classes.resolve(prefix + "NoFile.class"));
        String stale = prefix + "Stale.class";
        Files.copy(newer.resolve(stale), classes.resolve(stale), REPLACE_EXISTING);
      }

      attach(host, RULES.formatted("first"));
      assertThat(host.ask(all)).isEqualTo(WHOLE);
      reload(host, RULES.formatted("second"));
      assertThat(host.ask(all)).isEqualTo(WHOLE);
      assertThat(weft("status", host.pid()).stdout())
          .containsPattern("problem: Host.PartialNoFile is skipped.*parameter names.*Absent")
          .containsPattern("problem: Host.PartialStale is skipped");
      detach(host);

      assertThat(host.ask(all)).isEqualTo(WHOLE);
      assertThat(host.telemetry().histogram("second.duration").values("code.function.name"))
          .containsExactly(
              "Host$NoFile.find", "Host$Partial.find", "Host$Plain.find", "Host$Stale.find");
    }
  }

  @ParameterizedTest(name = "JDK {0}, Weft first: {1}")
  @CsvSource({"8, true", "11, false", "17, true", "17, false"})
  void namesSurviveAnotherAgentThatRenumbersTheConstants(int jdk, boolean weftFirst)
      throws IOException {
    Path asm = Jars.library("byte-buddy");
    String manifest = "Premain-Class: Renumberer\nCan-Retransform-Classes: true\n";
    String other =
        "-javaagent:" + Jars.of(Map.of("META-INF/MANIFEST.MF", manifest.getBytes(UTF_8)));
    // One class is woven as it loads, and the other first by the reload.
    String rules = "rules: [time: 'Host$Plain#find']";
    Jvm jvm =
        jvm("Host")
            .on(Jdks.require(jdk))
            .withClassPath(Javac.compile(FLAGS, HOST), Javac.compile(FLAGS, RENUMBERER, asm), asm);
    jvm = weftFirst ? jvm.withRules(rules).withFlags(other) : jvm.withFlags(other).withRules(rules);
    try (Fork host = jvm.start()) {
      assertThat(host.ask("Plain Stale")).isEqualTo(WHOLE);
      reload(host, RULES.formatted("second"));
      assertThat(host.ask("Plain Stale")).isEqualTo(WHOLE);
      detach(host);
      assertThat(host.ask("Plain Stale")).isEqualTo(WHOLE);
      assertThat(host.telemetry().histogram("second.duration").count()).isEqualTo(2);
    }
  }
}
