package dev.weft.yarn;

import static dev.weft.testing.Jvm.weft;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.control.Tree;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code check} forgives a pack that does not fit, since it may be another daemon's. This does not.
 */
class PacksFitHadoopIT {
  @ParameterizedTest
  @MethodSource("dev.weft.yarn.Hadoop#selected")
  void everyRuleFindsItsMethodsAndEveryPathCanBeRead(Hadoop hadoop) throws IOException {
    assertFits(
        "yarn",
        hadoop.classPath(),
        List.of("yarn.nm.store", "rpc.server.call", "yarn.event", "yarn.am", "yarn.scheduler"));
  }

  @Test
  void mapReducePackFitsToo() throws IOException {
    assertFits(
        "mapreduce",
        Hadoop.LATEST.classPathWithHdfs(),
        List.of("mapreduce.attempt", "mapreduce.task.start", "rpc.client.call"));
  }

  private static void assertFits(String pack, String classPath, List<String> someRules)
      throws IOException {
    Tree check =
        Tree.parse(weft("check", pack, "--classpath", classPath, "--json").succeeded().stdout());

    List<Tree> rules = check.get("rules").items();
    assertThat(rules).extracting(rule -> rule.get("name").text()).containsAll(someRules);
    for (Tree rule : rules) {
      String name = rule.get("name").text();
      assertThat(rule.get("warnings").items()).extracting(Tree::text).as(name).isEmpty();
      assertThat(methodsByKey(rule)).as(name).isNotEmpty().doesNotContainValue(0);
    }
  }

  private static Map<String, Integer> methodsByKey(Tree rule) {
    return rule.get("parts").items().stream()
        .collect(
            groupingBy(
                part -> part.get("key").text(),
                summingInt(part -> part.get("methods").items().size())));
  }
}
