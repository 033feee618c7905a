package dev.weft.core.rules;

import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Puts SnakeYAML's complaints in the terms of someone who typed a rules file. */
final class SyntaxFaults {
  static final String UNKNOWN_ALIAS =
      "YAML reads a leading * as an alias, and knows no such anchor; " + YamlReader.QUOTE_IT;

  private SyntaxFaults() {}

  static RuleFault explain(String file, RuntimeException e) {
    if (e instanceof MarkedYAMLException) {
      MarkedYAMLException marked = (MarkedYAMLException) e;
      return new RuleFault(YamlReader.place(file, marked.getProblemMark()), explain(marked));
    } else if (e instanceof ReaderException || e.getCause() instanceof CharacterCodingException) {
      return new RuleFault(
          file, "the file is not UTF-8 text, or holds a control character; save it as UTF-8");
    }
    return new RuleFault(file, "the file is not valid YAML: " + e.getMessage());
  }

  private static boolean hasNoBreakSpace(@Nullable Mark mark) {
    return mark != null
        && Arrays.stream(mark.getBuffer()).limit(mark.getPointer() + 1L).anyMatch(c -> c == 0xa0);
  }

  private static String explain(MarkedYAMLException e) {
    String said = e.getContext() + " " + e.getProblem();
    Mark context = e.getContextMark();
    String from =
        context == null ? "" : " (in what starts at line " + (context.getLine() + 1) + ")";
    if (said.contains("(TAB)")) {
      return "YAML does not allow a tab here; use spaces";
    } else if (said.contains("'`'")) {
      return "YAML does not allow a ` here; remove the ``` lines of a pasted code block";
    } else if (said.contains("'@'")) {
      return "YAML does not allow a value to start with @; " + YamlReader.QUOTE_IT;
    } else if (hasNoBreakSpace(e.getProblemMark())) {
      return "a no-break space, as pasted from a web page, stands here or shortly before; use plain spaces";
    } else if (said.contains("alias")) {
      return UNKNOWN_ALIAS;
    } else if (said.contains("quoted scalar")) {
      return "a quote is not closed, or holds a backslash"
          + from
          + "; close it, and use 'single quotes' around backslashes";
    }
    return "not valid YAML: "
        + e.getProblem()
        + from
        + "; check the indentation, and "
        + YamlReader.QUOTE_IT;
  }
}
