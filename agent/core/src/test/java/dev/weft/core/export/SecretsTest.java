package dev.weft.core.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretsTest {
  @Test
  void secretThatBeginsWithAnotherIsHiddenWhole() {
    assertThat(Secrets.hide("refused acme-9f8e7d", List.of("acme", "acme-9f8e7d")))
        .startsWith("refused ")
        .doesNotContain("acme", "9f8e");
  }
}
