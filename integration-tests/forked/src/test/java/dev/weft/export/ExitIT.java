package dev.weft.export;

import static dev.weft.export.Mills.calls;
import static dev.weft.export.Mills.spans;
import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.fixtures.export.Mill;
import dev.weft.testing.Alone;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jvm;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExitIT {
  @ParameterizedTest
  @MethodSource("dev.weft.testing.Jdks#all")
  void callsInTheHostsShutdownHooksAreDeliveredAndTheConsolePrintsOnce(Jdk jdk) {
    Fork host =
        mill("{type: file}", "{type: console}")
            .on(jdk)
            .withArguments("burst 3", "at-exit steady 50 100", "exit 7")
            .runToExit();

    assertThat(host.exitCode()).isEqualTo(7);
    assertThat(host.stdout().lines()).containsExactly("made 3", "hooked", "made 53");
    assertThat(host.stderr().lines())
        .satisfiesExactly(
            heading -> assertThat(heading).matches("\\[weft] +count .* mill.duration"),
            row -> assertThat(row).matches("\\[weft] +53 .* Mill.grind"));
    assertThat(calls(host.telemetry())).isEqualTo(53);
    assertThat(host.telemetry().spans()).hasSize(53);
  }

  @ParameterizedTest
  @ValueSource(strings = {"the end of main", "SIGTERM", "an interrupted thread"})
  @Alone
  void hooksAreWaitedForHoweverTheExitBegins(String by) {
    try (Collector collector = Collector.http();
        Fork host = mill(collector.receiver()).start()) {
      host.ask("at-exit steady 50 100");
      switch (by) {
        case "SIGTERM" -> host.stop();
        case "an interrupted thread" -> host.send("interrupted exit 0").awaitExit();
        default -> host.finish();
      }

      assertThat(host.stderr()).isEmpty();
      assertThat(calls(collector.telemetry())).isEqualTo(50);
      assertThat(collector.telemetry().spans()).hasSize(50);
    }
  }

  @Test
  void hostThatIsKilledInItsHooksHasDeliveredWhatCameBefore() {
    try (Fork host =
        mill("{type: file}").withArguments("burst 3", "at-exit steady 1000000 1").start()) {
      host.send("exit 0");

      host.awaitTelemetry(seen -> calls(seen) >= 5 && seen.spans().size() >= 5);
    }
  }

  @Test
  void localFileGetsAllOfABurstBeforeExitOnABusyMachine() {
    Fork host = mill("{type: file}").withArguments("crowd 4", "burst 10000").runToExit();

    Telemetry seen = host.succeeded().telemetry();
    assertThat(host.messages()).isEmpty();
    assertThat(seen.spans().values("serial")).hasSize(10_000);
    assertThat(calls(seen)).isEqualTo(10_000);
    assertThat(spans(seen, "sent", "file")).isEqualTo(10_000);
  }

  @Test
  @Alone
  void whatAHungCollectorLosesAtExitIsInTheFilesAndTheReport() throws IOException {
    try (Collector collector = Collector.http()) {
      collector.hang();

      Fork host =
          mill("{type: file}", collector.receiver())
              .withArguments("burst 1000", "at-exit burst 234")
              .runToExit();

      Telemetry seen = host.succeeded().telemetry();
      assertThat(seen.spans()).hasSize(1234);
      assertThat(spans(seen, "dropped", "otlp")).isEqualTo(1234);
      assertThat(spans(seen, "dropped", "file")).isZero();
      Path page = host.folder().resolve("report.html");
      weft("report", host.output(), "-o", page).succeeded();
      assertThat(Files.readString(page)).contains("receiver otlp dropped 1,234 spans.");
    }
  }

  /** With an interval so long that only the exit can push the metrics. */
  private static Jvm mill(String... receivers) {
    return jvm(Mill.class)
        .withRules(
            Mills.RULES.replace("500ms", "1h")
                + "receivers: ["
                + String.join(", ", receivers)
                + "]");
  }
}
