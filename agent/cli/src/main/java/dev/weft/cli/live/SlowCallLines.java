package dev.weft.cli.live;

import dev.weft.core.control.Tree;
import dev.weft.core.support.Durations;
import dev.weft.core.support.Text;
import dev.weft.core.view.Table;
import java.util.ArrayList;
import java.util.List;

/** The slowest recent calls, as {@code top} shows them beneath its series. */
final class SlowCallLines {
  private static final int MOST_SHOWN = 5;
  private static final int WIDEST_THREAD = 24;

  private SlowCallLines() {}

  /** Returns a blank line and then the table, or nothing if there are no calls. */
  static List<String> of(List<Tree> slowestFirst) {
    List<String> lines = new ArrayList<>();
    if (slowestFirst.isEmpty()) {
      return lines;
    }
    Table table = new Table("rrlll");
    table.row("SLOWEST", "AGO", "TRACE", "THREAD", "CALL");
    for (Tree call : slowestFirst.subList(0, Math.min(MOST_SHOWN, slowestFirst.size()))) {
      table.row(
          Durations.format(call.get("seconds").number()),
          Math.round(call.get("age_seconds").number()) + " s",
          call.get("trace_id").text(),
          Text.cut(call.get("thread").text(), WIDEST_THREAD),
          describe(call));
    }
    lines.add("");
    lines.addAll(table.lines());
    return lines;
  }

  private static String describe(Tree call) {
    String name = call.get("name").text();
    String mostlyIn = call.get("mostly_in").text();
    String own = Durations.format(call.get("mostly_in_seconds").number());
    return name
        + (call.get("error").isAbsent() ? "" : " failed (" + call.get("error").text() + ")")
        + (mostlyIn.isEmpty() || mostlyIn.equals(name) ? "" : ", " + own + " in " + mostlyIn);
  }
}
