package dev.weft.yarn;

import static dev.weft.testing.Fork.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Project;
import dev.weft.testing.Suite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Advice in every method of Hadoop must still be bytecode that verifies and behaves. */
@InSuite(Suite.CI)
class WeaveEverythingIT {
  private static final String RULES =
      """
      max_methods: 1000000
      rules:
        - time: org.apache.hadoop.**#{*,new}
      """;

  @Test
  void applicationSucceedsWithAllOfHadoopWoven() {
    Workspace workspace = new Workspace("everything", Hadoop.LATEST);
    Path rules = workspace.rules(RULES);
    ClusterSpec spec = workspace.cluster().agent(Project.agentJar(), rules, Role.values());
    for (Role role : Role.values()) {
      spec.jvmFlags(role, "-Xverify:all");
    }

    try (YarnCluster cluster = spec.start()) {
      cluster.submit(new Job().tasks(1)).awaitSuccess();

      for (Jvm jvm :
          List.of(
              cluster.resourceManager().jvm(),
              cluster.nodeManager().jvm(),
              cluster.client().jvm())) {
        assertThat(jvm.log().lines().filter(WeaveEverythingIT::isComplaint))
            .as("%s", jvm.logFile())
            .isEmpty();
      }
      patiently()
          .pollInterval(Duration.ofSeconds(2))
          .until(
              () -> workspace.telemetry().histogram("method.duration"),
              WeaveEverythingIT::showsAThousandMethodsInEachJvm);
    }
  }

  private static boolean isComplaint(String line) {
    return line.contains("VerifyError") || line.startsWith("[weft]");
  }

  private static boolean showsAThousandMethodsInEachJvm(Histogram calls) {
    return Stream.of("ResourceManager", "NodeManager", "Client")
        .map(service -> calls.where("service.name", service).values("code.function.name"))
        .allMatch(methods -> methods.size() > 1000);
  }
}
