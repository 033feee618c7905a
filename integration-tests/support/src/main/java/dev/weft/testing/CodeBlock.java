package dev.weft.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A fenced block of a page of the manual. */
public record CodeBlock(String place, String language, String text) {
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");

  public static List<CodeBlock> in(Path page) {
    try {
      String markdown = Files.readString(page);
      return FENCE
          .matcher(markdown)
          .results()
          .map(
              fence -> {
                long line = markdown.substring(0, fence.start(2)).lines().count();
                String place = Project.root().relativize(page) + ":" + line;
                return new CodeBlock(place, fence.group(1), fence.group(2));
              })
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return place;
  }
}
