package dev.weft.export;

import static dev.weft.export.Mills.mill;
import static dev.weft.export.Mills.spans;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Receiver;
import dev.weft.fixtures.export.Mill;
import dev.weft.testing.Alone;
import dev.weft.testing.CodeBlock;
import dev.weft.testing.Fork;
import dev.weft.testing.Jdks;
import dev.weft.testing.Jvm;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import dev.weft.testing.Telemetry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Builds plug-ins with the commands in the manual, against the API alone. */
@Alone
class PluginIT {
  private static final String UNRULY =
      """
      package com.acme;

      import dev.weft.api.*;
      import java.util.List;

      public final class CsvFactory implements ReceiverFactory {
        static int instances;

        public String type() {
          return "unruly";
        }

        public Receiver create(ReceiverContext context) {
          String mood = context.settings().get("mood");
          if (mood.equals("curious")) {
            context.warn("instance " + ++instances + " sees"
                + visible("java.sql.Date", "dev.weft.fixtures.export.Mill", "dev.weft.boot.Agent",
                    "dev.weft.core.export.Exports", "okhttp3.Request"));
          }
          return new Receiver() {
            public void spans(List<Span> spans) {
              if (mood.equals("throws")) {
                throw new NoClassDefFoundError("no use for " + context.settings().get("token"));
              }
              if (mood.equals("starves")) {
                Starving.start();
              }
              if (mood.equals("hangs")) {
                new java.util.concurrent.Semaphore(0).acquireUninterruptibly();
              }
            }
          };
        }

        static class Starving {
          static {
            if (System.setProperty("starved", "once") == null) {
              throw new OutOfMemoryError();
            }
          }

          static void start() {}
        }

        static String visible(String... names) {
          String seen = "";
          for (String name : names) {
            try {
              seen += " " + Thread.currentThread().getContextClassLoader().loadClass(name).getName();
            } catch (ClassNotFoundException hidden) {
            }
          }
          return seen;
        }
      }
      """;

  private static Path unruly;

  @BeforeAll
  static void buildTheUnrulyPlugin() throws IOException {
    unruly = build(UNRULY).resolve("csv.jar");
  }

  @Test
  void exampleInTheManualWritesEverySpanAndTheTotals() throws IOException {
    Path folder = build(example("java"));

    Fork host =
        Jvm.jvm(Mill.class)
            .in(folder)
            .withRules(Mills.RULES + example("yaml"))
            .withArguments("burst 3")
            .runToExit();

    assertThat(host.succeeded().messages()).isEmpty();
    List<String> rows = Files.readAllLines(folder.resolve("calls.csv"));
    assertThat(rows).filteredOn(row -> row.startsWith("\"Mill.grind\",1,")).hasSize(3);
    assertThat(rows).last().asString().startsWith("\"mill.duration\",3,");
  }

  @Test
  void pluginsThatThrowOrHangAffectNothingElse() {
    try (Fork host = mill(plugin("throws"), plugin("hangs"), "{type: file}").start()) {
      host.ask("burst 100");
      Telemetry seen =
          host.awaitTelemetry(
              now -> spans(now, "dropped", "throws") == 100 && now.spans().size() == 100);
      host.finish().succeeded();

      assertThat(spans(seen, "sent", "hangs")).isZero();
      assertThat(Mills.calls(host.telemetry())).isEqualTo(100);
      assertThat(host.stderr())
          .contains("receiver throws: java.lang.NoClassDefFoundError: no use for ***")
          .contains("receiver hangs: did not finish in time; dropped 100 of 100 spans")
          .doesNotContain("hunter22");
    }
  }

  @Test
  void pluginWhoseClassFailedToInitializeForWantOfMemoryIsLoadedAnew() {
    try (Fork host = mill(plugin("starves"), "{type: file}").start()) {
      for (int made = 1; made <= 3; made++) {
        long expected = made;
        host.ask("burst 1");
        host.awaitTelemetry(
            now -> spans(now, "sent", "starves") + spans(now, "dropped", "starves") == expected);
      }

      assertThat(spans(host.telemetry(), "sent", "starves")).isEqualTo(1);
      assertThat(host.stderr()).contains("receiver starves: it was loaded anew");
    }
  }

  @Test
  void eachHasItsOwnClassesAndSeesNeitherTheHostNorWeft() {
    String curious = "{type: unruly, mood: curious, jar: '" + unruly + "'}";

    Fork host = mill(curious, curious).runToExit().succeeded();

    assertThat(host.messages())
        .containsExactlyInAnyOrder(
            "[weft] receiver unruly: instance 1 sees java.sql.Date",
            "[weft] receiver unruly-2: instance 1 sees java.sql.Date");
  }

  @Test
  void misspeltTypeIsAnsweredWithTheOneInTheJar() {
    Fork host = mill("{type: unrully, jar: '" + unruly + "'}").runToExit().succeeded();

    assertThat(host.stderr())
        .contains("has no receiver type \"unrully\"; did you mean \"unruly\"?");
  }

  private static String plugin(String mood) {
    return "{type: unruly, id: %s, mood: %<s, token: hunter22, jar: '%s'}".formatted(mood, unruly);
  }

  private static Path build(String source) throws IOException {
    Path folder = Scratch.folder();
    Files.writeString(
        Files.createDirectories(folder.resolve("com/acme")).resolve("CsvFactory.java"), source);
    Map<String, String> environment =
        Map.of(
            "WEFT_API",
            Jvm.locationOf(Receiver.class).toString(),
            "PATH",
            Jdks.current().tool("javac").getParent() + File.pathSeparator + System.getenv("PATH"));
    Fork.start(List.of("sh", "-ec", example("sh")), folder, environment).succeeded();
    return folder;
  }

  private static String example(String language) {
    return CodeBlock.in(Project.file("docs/plugins.md")).stream()
        .filter(block -> block.language().equals(language))
        .findFirst()
        .orElseThrow()
        .text();
  }
}
