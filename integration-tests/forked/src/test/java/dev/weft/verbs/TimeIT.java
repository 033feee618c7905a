package dev.weft.verbs;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What a {@code time} rule does that takes a JVM of its own: messages, and edits of the file. */
class TimeIT {
  static class Parent {
    void inherited() {}
  }

  static final class Hanging extends Parent {
    public static void main(String[] arguments) throws IOException {
      awaitInput();
    }

    static int awaitInput() throws IOException {
      System.out.println("waiting");
      return System.in.read();
    }
  }

  @Test
  void selectorThatFindsNothingInItsClassSaysWhatWould() {
    String rules =
        "rules: [{time: '%1$s#awaitImput', name: typo}, {time: '%1$s#inherited', name: above}]"
            .formatted(Hanging.class.getName());

    try (Fork host = jvm(Hanging.class).withRules(rules).start()) {
      assertThat(host.finish().messages())
          .satisfiesExactly(
              typo ->
                  assertThat(typo).contains("rule typo: ").endsWith("did you mean \"awaitInput\"?"),
              above ->
                  assertThat(above).endsWith("select " + Parent.class.getName() + "#inherited"));
      assertThat(host.telemetry().gauge("weft.rule.state").where("state", "failed").count())
          .isEqualTo(2);
    }
  }

  @Test
  void callThatSpansEditsToItsRuleIsStillCounted() {
    String rules = "rules: [{time: '**$Hanging#awaitInput', name: hang, limit: %d}]";
    try (Fork host = jvm(Hanging.class).withRules(rules.formatted(1)).start()) {
      host.awaitStdout("waiting");
      for (int edit = 1; edit <= 2; edit++) {
        int reloads = edit;
        host.rewriteRules(rules.formatted(1 + edit));
        Fork.patiently().until(() -> host.messages().size() == reloads);
      }

      assertThat(host.finish().telemetry().histogram("hang.duration").count()).isEqualTo(1);
    }
  }
}
