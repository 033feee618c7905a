package dev.weft.cli.fleet;

import static java.util.stream.Collectors.toList;

import dev.weft.cli.recording.JsonFields;
import dev.weft.cli.recording.Metrics;
import dev.weft.cli.recording.Recording;
import dev.weft.cli.recording.TimeOptions;
import dev.weft.cli.terminal.DataPrinter;
import dev.weft.core.support.Durations;
import dev.weft.core.view.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints the hosts that are slower than their peers. */
@Command(name = "outliers", description = "Find hosts that are slower than their peers.")
public final class OutliersCommand implements Callable<Integer> {
  private static final int MOST_ROWS = 8;

  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final TimeOptions times = new TimeOptions();

  @Parameters(paramLabel = "DIR", arity = "1..*", description = Recording.PATHS)
  private List<Path> folders = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Recording recording = new Recording(folders, times.range(), printer::note);
    Metrics metrics = new Metrics();
    ContainerTimes containers = new ContainerTimes();
    recording.readAll(metrics, containers);
    recording.problems().forEach(printer::note);
    metrics.leftOut().forEach(printer::note);
    containers.leftOut().forEach(printer::note);

    Outliers outliers = new Outliers(metrics, containers);
    if (printer.wantsJson()) {
      printer.json(
          new JsonFields()
              .put(
                  "outliers", outliers.worstFirst().stream().map(Outlier::toJson).collect(toList()))
              .put("summary", summaryOf(outliers))
              .put("hosts_compared", outliers.hostsCompared().size())
              .put("work_compared", outliers.kindsOfWork())
              .toMap());
    } else {
      outliers.worstFirst().forEach(this::print);
      printer.line(summaryOf(outliers));
    }
    return 0;
  }

  private void print(Outlier outlier) {
    printer.line(outlier.verdict());
    Table table = new Table("rrrrlrl");
    table.row("lost", "here", "peers", "times", "at", "samples", "work");
    outlier.work.stream()
        .limit(MOST_ROWS)
        .forEach(
            slow ->
                table.row(
                    Durations.format(slow.lostSeconds),
                    Durations.format(slow.seconds),
                    Durations.format(slow.peerSeconds),
                    Outlier.times(slow.ratio()),
                    slow.percentile.label,
                    String.format(Locale.ROOT, "%,d", slow.samples.count()),
                    slow.work.service + " " + slow.work.name));
    table.lines().forEach(line -> printer.line("  " + line));
    if (outlier.work.size() > MOST_ROWS) {
      printer.line("  and " + (outlier.work.size() - MOST_ROWS) + " more");
    }
    printer.line("");
  }

  private static String summaryOf(Outliers outliers) {
    if (outliers.kindsOfWork() == 0) {
      return "Nothing could be compared: no work was done on two hosts, and five times on one of"
          + " them. Give the files of several hosts.";
    }
    int slow = outliers.worstFirst().size();
    return String.format(
        Locale.ROOT,
        "%s of %,d hosts %s out, in %,d %s of work that they share.",
        slow == 0 ? "None" : slow,
        outliers.hostsCompared().size(),
        slow > 1 ? "stand" : "stands",
        outliers.kindsOfWork(),
        outliers.kindsOfWork() == 1 ? "kind" : "kinds");
  }
}
