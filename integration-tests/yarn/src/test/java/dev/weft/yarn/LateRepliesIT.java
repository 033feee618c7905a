package dev.weft.yarn;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The hadoop-rpc pack on a real server whose replies are deferred, or postponed and aborted. */
class LateRepliesIT {
  private static final Duration DELAY = Duration.ofMillis(200);

  private static Telemetry seen;

  @BeforeAll
  static void run() {
    String[] jars = Hadoop.LATEST.classPathWithHdfs().split(File.pathSeparator, -1);
    seen =
        jvm("dev.weft.yarn.hdfs.LateReplies")
            .withClassPath(Stream.of(jars).map(Path::of).toArray(Path[]::new))
            .withArguments(DELAY.toMillis())
            .withArguments("answered", "answered-at-once", "failed", "failed-at-once", "aborted")
            .withRules("include: [hadoop-rpc]")
            .run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"answered", "failed", "aborted"})
  void callLastsUntilItsReply(String user) {
    assertThat(served(user).duration()).isGreaterThanOrEqualTo(DELAY);
  }

  /** A reply at once is sent before Hadoop has marked its call as deferred. */
  @ParameterizedTest
  @CsvSource({
    "answered, SUCCESS,",
    "answered-at-once, SUCCESS,",
    "failed, ERROR, java.lang.IllegalArgumentException",
    "failed-at-once, ERROR, java.lang.IllegalArgumentException",
    "aborted, ERROR, java.lang.IllegalStateException"
  })
  void callEndsAsItsClientSawIt(String user, String status, String error) {
    Span server = served(user);
    Span client = seen.spans().parentOf(server);

    assertThat(server.name()).endsWith("/getGroupsForUser").isEqualTo(client.name());
    assertThat(server.attribute("rpc.status_code")).isEqualTo(status);
    assertThat(server.attributes().get("error.type"))
        .isEqualTo(error)
        .isEqualTo(client.attributes().get("error.type"));
  }

  @Test
  void everyPathResolves() {
    assertThat(seen.counter("weft.rule.path.failures").values("rule")).isEmpty();
  }

  private static Span served(String user) {
    return seen.spans().ofKind("server").where("user.name", user).single();
  }
}
