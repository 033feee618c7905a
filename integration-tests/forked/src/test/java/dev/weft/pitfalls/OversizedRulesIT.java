package dev.weft.pitfalls;

import static dev.weft.testing.Jvm.jvm;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.Daemon;
import dev.weft.testing.Fork;
import dev.weft.testing.Jvm;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The limits on a rules file hold in a small heap, on both sides. */
class OversizedRulesIT {
  @Test
  void oversizedFileIsRefusedAtStartAndOnReload() {
    try (Fork host = inSmallHeap(rules(20_000)).start()) {
      assertThat(host.awaitStderr("limit of 5,000 rules")).contains("runs without rules");
      for (String list : List.of("a,".repeat(500_000), "[a,a,a,a,a,a,a,a,a],".repeat(20_000))) {
        host.rewriteRules("rules: [time: [" + list + "]]");
        host.awaitStderr(
            list.startsWith("[") ? "limit of 100,000 values" : "limit of 25,000 items");
      }

      host.ask("call 1");
      assertThat(host.finish().succeeded().messages()).hasSize(3);
    }
  }

  @Test
  void fileAtTheLimitRuns() {
    try (Fork host = inSmallHeap(rules(4999) + "  - time: '**.Work#call'\n").start()) {
      host.ask("call 10");

      assertThat(host.finish().succeeded().stderr()).doesNotContain("OutOfMemoryError");
      assertThat(Rules.calls(host.telemetry())).isEqualTo(10);
    }
  }

  private static Jvm inSmallHeap(String rules) {
    return jvm(Daemon.class).withFlags("-Xmx64m").withRules(rules);
  }

  private static String rules(int count) {
    return IntStream.range(0, count)
        .mapToObj("  - time: com.acme.Store%d#put\n"::formatted)
        .collect(joining("", "rules:\n", ""));
  }
}
