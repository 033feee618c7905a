package dev.weft.pitfalls;

import static dev.weft.pitfalls.Rules.TIME_CALL;
import static dev.weft.pitfalls.Rules.calls;
import static dev.weft.testing.Jvm.jvm;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.Daemon;
import dev.weft.prometheus.Http;
import dev.weft.testing.Fork;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jdks;
import dev.weft.testing.Jvm;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However the jar gets into a JVM, it works there once. */
class StartUpIT {
  @Test
  void takenPrometheusPortCostsOneWarningAndIsUsedOnceFree() throws Exception {
    ServerSocket rival = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    int port = rival.getLocalPort();
    String receivers = "\nreceivers: [{type: prometheus, port: %d}, {type: file}]".formatted(port);

    try (rival;
        Fork host = jvm(Daemon.class).withRules(TIME_CALL + receivers).start()) {
      host.ask("call 100");
      host.awaitStderr("cannot listen on 127.0.0.1:" + port);
      rival.close();

      assertThat(Http.scrape(Http.portOf(host))).containsPattern("seconds_count\\{.*} 100\n");
      assertThat(Jvm.weft("status", host.pid()).succeeded().stdout())
          .contains("the port came free")
          .doesNotContain("cannot listen");
      assertThat(calls(host.finish().succeeded().telemetry())).isEqualTo(100);
      assertThat(host.messages()).filteredOn(line -> !line.contains("is listening")).hasSize(1);
    }
  }

  @Test
  void agentListedThreeTimesFromTwoJarsCountsEachCallOnce() throws IOException {
    Path copy = Files.copy(Project.agentJar(), Scratch.folder().resolve("copy.jar"));

    Jvm host =
        hundredCalls()
            .withRules(TIME_CALL)
            .withAgent("rules.yaml")
            .withEnvironment("JAVA_TOOL_OPTIONS", "-javaagent:" + copy + "=rules.yaml");

    assertThat(calls(host.run())).isEqualTo(100);
  }

  @Test
  void attachOnTopOfJavaagentIsRefusedAndEachCallCountsOnce() {
    try (Fork host = jvm(Daemon.class).withRules(TIME_CALL).start()) {
      host.ask("call 40");
      Fork attach = Jvm.weft("attach", host.pid(), host.folder().resolve("rules.yaml"));
      host.ask("call 60");

      assertThat(attach.stderr()).contains("already runs");
      assertThat(calls(host.finish().succeeded().telemetry())).isEqualTo(100);
    }
  }

  @ParameterizedTest
  @MethodSource("oldestAndCurrent")
  void jarMayBeRenamedLinkedAndUnderAnAwkwardPath(Jdk jdk) throws IOException {
    // The shell makes the path, which the test's own JVM could not in an ASCII locale.
    String script =
        """
        folder="$PWD/$(printf 'caf\\303\\251') 100% a+b #1 %20"
        mkdir "$folder" && cp "$JAR" "$folder/v 1.jar" && ln -s "v 1.jar" "$folder/link.jar"
        java=$1; shift
        exec "$java" "-javaagent:$folder/link.jar=rules.yaml" "$@"
        """;
    Jvm host =
        hundredCalls()
            .on(jdk)
            .in(folderWithRules())
            .withEnvironment("LC_ALL", "C.UTF-8")
            .withEnvironment("JAR", Project.agentJar())
            .withLauncher("sh", "-c", script, "sh");

    assertThat(calls(host.run())).isEqualTo(100);
  }

  @Test
  void jarMayBeReplacedWhileTheHostRuns() throws IOException {
    Path folder = folderWithRules();
    Path jar = Files.copy(Project.agentJar(), folder.resolve("weft.jar"));

    try (Fork host =
        jvm(Daemon.class).in(folder).withFlags("-javaagent:weft.jar=rules.yaml").start()) {
      host.ask("threads");
      Files.move(Files.writeString(folder.resolve("new.jar"), "another version"), jar, ATOMIC_MOVE);
      host.ask("call 100");

      assertThat(calls(host.finish().succeeded().telemetry())).isEqualTo(100);
    }
  }

  @ParameterizedTest
  @MethodSource("oldestAndCurrent")
  void rulesRecordWithNowhereToWrite(Jdk jdk) throws IOException {
    // Nothing can be made under a file, even by root.
    Path nowhere = Files.createFile(Scratch.folder().resolve("file")).resolve("folder");

    Fork host =
        hundredCalls()
            .on(jdk)
            .withFlags("-Djava.io.tmpdir=" + nowhere, "-Duser.home=" + nowhere)
            .withExactRules(TIME_CALL)
            .runToExit();

    assertThat(host.succeeded().messages()).anyMatch(line -> line.matches(".* 100 .* Work.call"));
  }

  @Test
  void localeChangesNoNameOrNumber() {
    Fork host =
        hundredCalls()
            .withFlags("-Duser.language=tr", "-Duser.country=TR", "-Duser.extensions=u-nu-arab")
            .withRules(TIME_CALL + "\ninterval: 1MIN\nreceivers: [{type: console}, {type: file}]")
            .runToExit();

    assertThat(calls(host.succeeded().telemetry())).isEqualTo(100);
    assertThat(host.messages()).hasSize(2).allMatch(line -> line.matches("[ -~]+"));
  }

  @Test
  void securityManagerThatForbidsWeftLeavesTheHostRunning() {
    Fork host =
        hundredCalls()
            .on(Jdks.require(8))
            .withFlags("-Djava.security.manager")
            .withRules(TIME_CALL)
            .runToExit();

    assertThat(host.succeeded().stdout()).isEqualTo("9900\n");
    assertThat(host.stderr().lines()).singleElement().asString().startsWith("[weft]");
  }

  static List<Jdk> oldestAndCurrent() {
    return Jdks.among(8, Jdks.current().version());
  }

  private static Jvm hundredCalls() {
    return jvm(Daemon.class).withArguments("call 100");
  }

  private static Path folderWithRules() throws IOException {
    Path folder = Scratch.folder();
    Files.writeString(folder.resolve("rules.yaml"), TIME_CALL + "\nreceivers: [type: file]");
    return folder;
  }
}
