package dev.weft.verbs;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code root}, {@code parent} and {@code adopt}, in a JVM that is told it is a container's. */
class TraceRootIT {
  private static final String CONTAINER = "container_e17_1767225600000_0042_01_000005";
  private static final String APPLICATION = "application_1767225600000_0042";
  private static final String RULES =
      """
      receivers:
        - {type: file, dir: "${LOG_DIRS}"}
      rules:
        - {lifecycle: "**$Worker#move", name: job, id: arg0, state: arg1, root: application, end: DONE}
        - {trace: "**$Worker#stage", name: stage, span: arg1, root: arg0}
        - {trace: "**$Worker#skip", name: skip, root: arg0, sample: 0}
        - {trace: "**$Worker#join", name: join, root: application, parent: {job: arg0}, adopt: 3}
        - {trace: "**$Worker#call", name: call, span: arg0, sample: {poll: 0}, slow: 1s}
      """;

  @TempDir static Path disk1;
  @TempDir static Path disk2;
  private static Spans spans;
  private static Span job;

  static final class Worker {
    public static void main(String[] arguments) throws InterruptedException {
      move("job1", "RUNNING");
      stage(APPLICATION, "outer", () -> stage(APPLICATION, "inner", () -> call("staged")));
      stage("another", "foreign", () -> stage(APPLICATION, "moved", () -> {}));
      stage(null, "rootless", () -> {});
      skip(APPLICATION);
      call("before");
      join("job1");
      Thread other =
          new Thread(() -> Stream.of("poll", "a", "b", "c", "late", "slow").forEach(Worker::call));
      other.start();
      other.join();
      move("job1", "DONE");
    }

    static void move(String id, String state) {}

    static void stage(String root, String name, Runnable inside) {
      inside.run();
    }

    static void skip(String root) {
      call("skipped");
    }

    static void join(String id) {}

    static void call(String name) {
      try {
        Thread.sleep(name.equals("slow") ? 1100 : 0);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @BeforeAll
  static void run() {
    jvm(Worker.class)
        .withExactRules(RULES)
        .withEnvironment("CONTAINER_ID", CONTAINER)
        .withEnvironment("LOG_DIRS", disk1 + "," + disk2)
        .runToExit()
        .succeeded();
    spans = Telemetry.read(disk1).spans();
    job = spans.named("job job1").single();
  }

  @Test
  void spanAndAllBeneathItAreInTheRootsTrace() {
    Spans trace = spans.inTrace(job.traceId());

    assertThat(trace.names()).contains("outer", "moved").doesNotContain("foreign", "rootless");
    assertThat(trace.parentOf(trace.named("staged").single()).name()).isEqualTo("inner");
    assertThat(trace.parentOf(trace.named("inner").single()).name()).isEqualTo("outer");
    assertThat(spans.named("rootless")).hasSize(1);
    assertThat(spans.names()).doesNotContain("Worker.skip", "skipped");
  }

  @Test
  void otherThreadsAreAdoptedUpToTheBoundButPollsAreNotAndSlowCallsAlways() {
    assertThat(spans.childrenOf(job).where("weft.rule", "call").names())
        .containsExactlyInAnyOrder("a", "b", "c", "slow");
    assertThat(spans.childrenOf(job).where("weft.rule", "join")).hasSize(1);
    assertThat(spans.named("before").single().traceId()).isNotEqualTo(job.traceId());
  }

  @Test
  void resourceNamesTheApplicationAndTheContainer() {
    assertThat(spans.values("yarn.app.id")).containsExactly(APPLICATION);
    assertThat(spans.values("yarn.container.id")).containsExactly(CONTAINER);
  }

  @Test
  void filesLieInTheFirstLogFolderWhereTheNodeManagersGroupCanReadThem() throws IOException {
    try (Stream<Path> files = Files.list(disk1)) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .isEqualTo("rw-r-----");
      }
    }
    assertThat(disk2).isEmptyDirectory();
  }
}
