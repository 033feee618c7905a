package dev.weft.core.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsedPacksTest {
  @Test
  void parsedPackSaysWhatItsYamlSays(@TempDir Path folder) throws IOException {
    ParsedPacks.main(new String[] {folder.toString()});

    for (String pack : Packs.names()) {
      Node parsed = ParsedPacks.read(Files.readAllBytes(folder.resolve(pack + ParsedPacks.SUFFIX)));

      assertThat(describe(parsed))
          .isEqualTo(describe(Source.read(pack, null).parse(pack, new SizeLimits())));
    }
  }

  private static String describe(Node node) {
    StringBuilder text = new StringBuilder(node.place);
    node.describe(text);
    return text.toString();
  }
}
