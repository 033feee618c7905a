package dev.weft.core.probe.carry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Spans;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CarryTest {
  private static final String RULES =
      """
      rules:
        - {trace: "**$Loop#{request,work}", span: arg0}
        - {carry: "**$Loop#submit", name: loop, item: arg0, to: {method: "**$Loop#execute", item: arg0}}
      """;

  static final class Loop {
    static final List<Runnable> queue = new ArrayList<>();

    static void run() {
      request("request");
      submit(() -> work("unrelated"));
      queue.forEach(Loop::execute);
    }

    static void request(String name) {
      submit(() -> work("task"));
    }

    static void submit(Runnable task) {
      queue.add(task);
    }

    static void execute(Runnable task) {
      task.run();
    }

    static void work(String name) {}
  }

  @Test
  void taskRunsInTheSpanThatSubmittedItAndLeavesNothingForTheNext() {
    Spans spans = FakeHost.run(Loop.class, RULES).spans();

    assertThat(spans.parentOf(spans.named("task").single()).name()).isEqualTo("request");
    assertThat(spans.named("unrelated").single().parentId()).isEmpty();
  }
}
