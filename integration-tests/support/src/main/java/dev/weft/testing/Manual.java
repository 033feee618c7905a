package dev.weft.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under {@code docs}. */
public final class Manual {
  /** What follows Weft's name in a line of the shell, up to a pipe, a redirection or a comment. */
  private static final Pattern COMMAND =
      Pattern.compile("(?m)(?:^weft|java -jar \\S*weft-agent\\.jar) ([^|>#\\n]*)");

  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");

  private Manual() {}

  public static List<Path> pages() {
    return Stream.concat(
            Stream.of(Project.file("README.md")), Io.walk(Project.file("docs")).stream().sorted())
        .filter(page -> page.toString().endsWith(".md"))
        .toList();
  }

  /** The arguments of each of Weft's commands in a page's {@code sh} blocks, in order. */
  public static List<List<String>> commandsIn(Path page) {
    return CodeBlock.in(page).stream()
        .filter(block -> block.language().equals("sh"))
        .flatMap(block -> COMMAND.matcher(block.text()).results())
        .map(command -> WORD.matcher(command.group(1)).results().map(MatchResult::group).toList())
        .toList();
  }
}
