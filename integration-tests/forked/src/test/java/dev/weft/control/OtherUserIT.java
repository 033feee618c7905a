package dev.weft.control;

import static dev.weft.control.Shops.SALES;
import static dev.weft.control.Shops.open;
import static dev.weft.control.Shops.refusal;
import static dev.weft.control.Shops.ruleNames;
import static dev.weft.control.Shops.rules;
import static dev.weft.control.Shops.threads;
import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.fixtures.control.Shop;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Jdks;
import dev.weft.testing.Jvm;
import dev.weft.testing.Programs;
import dev.weft.testing.Project;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Root and the account {@code nobody} play the two users. */
@InSuite(Suite.CI)
class OtherUserIT {
  @TempDir private static Path shared;
  private static Path jar;
  private static Path rules;

  @BeforeAll
  static void putTheFilesWhereNobodyCanReadThem() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can act as another user");
    jar = Files.copy(Project.agentJar(), shared.resolve("weft-agent.jar"));
    rules = Files.writeString(shared.resolve("rules.yaml"), "rules:\n" + SALES);
    Fork.start("cp", "-r", Jvm.locationOf(Shop.class), shared.resolve("shop")).succeeded();
    Fork.start("chmod", "-R", "a+rX", shared).succeeded();
  }

  @Test
  void secondLocalUserIsRefusedEveryCommand() throws IOException {
    try (Fork shop = open(jvm(Shop.class).withRules(rules(SALES)))) {
      long pid = shop.pid();
      for (List<?> command :
          List.of(
              List.of("status", pid),
              List.of("top", pid),
              List.of("dump", pid),
              List.of("receivers", pid, "remove", "file"),
              List.of("detach", pid),
              List.of("attach", pid, rules))) {
        assertThat(refusal(weftAsNobody(command.toArray())))
            .contains("belongs to root", "only that user or root");
      }

      assertThat(ruleNames(shop)).containsExactly("sales");
      assertThat(threads(shop)).doesNotContain("Attach Listener");
    }
  }

  @Test
  void ownerAndRootBothControlAnOrdinaryUsersJvm() throws IOException {
    try (Fork shop = open(shopOfNobody())) {
      weftAsNobody("attach", shop.pid(), rules).succeeded();
      assertThat(ruleNames(shop)).containsExactly("sales");
      weft("detach", shop.pid()).succeeded();

      Jvm.jar(jar).withArguments("attach", shop.pid(), rules).runToExit().succeeded();
      assertThat(weftAsNobody("status", shop.pid()).succeeded().stdout()).contains("sales");
    }
  }

  @Test
  void rootIsToldWhenTheJvmsUserCannotReadTheJarOrTheRules(@TempDir Path hidden)
      throws IOException {
    Path hiddenJar = Files.copy(jar, hidden.resolve("weft-agent.jar"));
    Path hiddenRules = Files.copy(rules, hidden.resolve("rules.yaml"));
    try (Fork shop = open(shopOfNobody())) {
      assertThat(refusal(Jvm.jar(hiddenJar).withArguments("attach", shop.pid(), rules).runToExit()))
          .contains("nobody", hiddenJar.toString());

      Fork attach = Jvm.jar(jar).withArguments("attach", shop.pid(), hiddenRules).runToExit();
      assertThat(attach.exitCode()).isEqualTo(1);
      assertThat(attach.stderr()).contains("nobody", hiddenRules.toString());
    }
  }

  @Test
  void java8OfAnotherGroupIsNotSignalledSinceItWouldNotListen() {
    String[] otherGroup = {
      Programs.require("setpriv").toString(), "--regid=54321", "--clear-groups"
    };
    try (Fork shop = open(jvm(Shop.class).on(Jdks.require(8)).withLauncher(otherGroup))) {
      assertThat(refusal(weft("attach", shop.pid(), rules))).contains("sudo -u root -g '#54321'");

      assertThat(threads(shop)).doesNotContain("Attach Listener");
    }
  }

  private static Jvm shopOfNobody() {
    return asNobody(jvm(Shop.class.getName()).withClassPath(shared.resolve("shop")));
  }

  private static Fork weftAsNobody(Object... arguments) {
    return asNobody(Jvm.jar(jar)).withArguments(arguments).runToExit();
  }

  private static Jvm asNobody(Jvm jvm) {
    String group = Fork.start("id", "-g", "nobody").succeeded().stdout().strip();
    String setpriv = Programs.require("setpriv").toString();
    return jvm.in(shared)
        .withLauncher(setpriv, "--reuid=nobody", "--regid=" + group, "--clear-groups");
  }
}
