package dev.weft.cli.explain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's words for a failure, which bury the cause in the launcher's and say much of it twice.
 */
final class Diagnostics {
  private static final Pattern TIMESTAMP = Pattern.compile("\\[\\d{4}-\\d\\d-\\d\\d [\\d:.]+]");
  private static final Pattern EXIT_CODE =
      Pattern.compile("exited with +exitCode: (-?\\d+)|Exit code: (-?\\d+)");
  private static final Pattern BOILERPLATE =
      Pattern.compile(
          "Application \\S+ failed \\d+ times.* due to AM Container|AM Container for \\S+ exited"
              + "|Failing this attempt|Exception from container-launch|Container id:|Exit code: "
              + "|Container exited with a non-zero|Last \\d+ bytes of|For more detailed output"
              + "|\\.? ?Failing the application|Attempt recovered after RM restart$|Stack trace: ExitCode"
              + "|at |\\.\\.\\. \\d+ more|log4j:|SLF4J|WARNING: |Picked up |.*\\bExitCodeException\\b");

  /** The best kind of line first. Each gives its first group. */
  private static final List<Pattern> CAUSES =
      Arrays.asList(
          Pattern.compile("^Caused by: (.+)"),
          Pattern.compile("^(Container \\[.*is running .*beyond .*?used\\.)"),
          Pattern.compile(
              "((?<![\\w$.])(?:[a-z_][\\w$]*+\\.)++[A-Z][\\w$]*(?:Exception|Error)\\b.*)"),
          Pattern.compile(
              "(?i)^(.*(?:does not exist|not found|no such file|permission denied|\\berror\\b).*)"));

  private final List<String> lines = new ArrayList<>();

  Diagnostics(String text) {
    Set<String> seen = new LinkedHashSet<>();
    for (String line :
        TIMESTAMP.matcher(text.replace("Diagnostics: ", "\n")).replaceAll("\n").split("\\R", -1)) {
      if (!line.trim().isEmpty()) {
        seen.add(line.trim());
      }
    }
    lines.addAll(seen);
  }

  /** Each once, without timestamps. */
  List<String> lines() {
    return lines;
  }

  /** The innermost exception or the like, if there is one. */
  @Nullable String rootCause() {
    for (Pattern kind : CAUSES) {
      String cause = null;
      for (String line : telling()) {
        Matcher found = kind.matcher(line);
        // The last "Caused by" is the innermost; of other lines, the first is nearest the cause.
        if (found.find() && (cause == null || kind.equals(CAUSES.get(0)))) {
          cause = found.group(1);
        }
      }
      if (cause != null) {
        return cause;
      }
    }
    return null;
  }

  /** The root cause, else whatever is not the launcher's own talk, else the exit code. */
  String gist() {
    String cause = rootCause();
    if (cause != null) {
      return cause;
    }
    Matcher code = EXIT_CODE.matcher(String.join("\n", lines));
    String said = String.join(" ", telling());
    if (!code.find()) {
      return said.isEmpty() ? String.join(" ", lines) : said;
    }
    String exit =
        "its process exited with code " + (code.group(1) == null ? code.group(2) : code.group(1));
    return exit + (said.isEmpty() ? ", and left no error output." : ": " + said);
  }

  private List<String> telling() {
    List<String> telling = new ArrayList<>(lines);
    telling.removeIf(line -> BOILERPLATE.matcher(line).lookingAt());
    return telling;
  }
}
