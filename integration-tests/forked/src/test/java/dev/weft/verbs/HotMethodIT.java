package dev.weft.verbs;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.fixtures.hot.Machine;
import dev.weft.testing.Jdks;
import dev.weft.testing.Telemetry;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HotMethodIT {
  /** They share one call to the hook, though each reads other arguments. */
  private static final String RULES =
      """
      rules:
        - &life
          lifecycle: '**.Machine#move'
          name: job
          if: {this.operand.class.simpleName: Job}
          id: this.operand
          state: this.state
          event: arg1
          end: DONE
        - {<<: *life, name: task, if: {this.operand.class.simpleName: Task}, event: arg2}
        - time: '**.Machine#move'
          name: move
          unless: {arg0: NONE}
          attributes: {kind: this.kind, priority: arg2}
      """;

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void rulesOnOneMethodEachSeeTheirOwnCallsOnceTheirPathsAreCompiled(int jdk) {
    Telemetry seen = jvm(Machine.class).on(Jdks.require(jdk)).withRules(RULES).run();

    assertThat(seen.counter("job.transitions").where("event", "bob").count()).isEqualTo(1);
    assertThat(seen.counter("task.transitions").where("event", "2").count()).isEqualTo(2);
    assertThat(seen.counter("job.transitions").count()).isEqualTo(1);
    assertThat(seen.counter("task.transitions").count()).isEqualTo(2);
    var refused =
        seen.histogram("move.duration").where("error.type", "java.lang.IllegalArgumentException");
    assertThat(refused.where("priority", 1L).count()).isEqualTo(4);
    assertThat(refused.values("kind")).containsExactlyInAnyOrder("Job", "Task", "Node");
  }
}
