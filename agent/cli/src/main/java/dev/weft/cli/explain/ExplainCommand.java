package dev.weft.cli.explain;

import dev.weft.cli.live.LiveWaits;
import dev.weft.cli.recording.Recording;
import dev.weft.cli.recording.TimeOptions;
import dev.weft.cli.terminal.DataPrinter;
import dev.weft.cli.trace.TraceNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints the explanation of an application, any other lifecycle, or a trace. */
@Command(
    name = "explain",
    description = "Tell why an application waits or failed, or where a lifecycle's time went.")
public final class ExplainCommand implements Callable<Integer> {
  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final TimeOptions times = new TimeOptions();

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "ID",
      description = "The id of an application, a lifecycle or a trace; or slowest, or longest.")
  private String id = "";

  @Parameters(index = "1..*", paramLabel = "DIR", description = Recording.PATHS)
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "Ask a running ResourceManager, in place of files.")
  private @Nullable String pid;

  @Option(
      names = "--tree",
      description = "Show an application's attempts, containers and calls too.")
  private boolean tree;

  @Override
  public Integer call() throws IOException {
    if (paths.isEmpty() == (pid == null)) {
      throw printer.misuse("give either DIR or --pid PID");
    }
    if (pid != null && times.areGiven()) {
      throw printer.misuse("--pid tells of the present, and takes no --since or --until");
    }
    if (pid == null) {
      explainRecording(new TypedId(id));
    } else {
      askAgent(new TypedId(id), pid);
    }
    return 0;
  }

  private void explainRecording(TypedId typed) throws IOException {
    Recording recording = new Recording(paths, times.range(), printer::note);
    Explanation explanation = new RecordingSearch(recording, typed, printer::note).explain();
    if (printer.wantsJson()) {
      printer.json(explanation.toJson());
      return;
    }
    TraceNode top =
        explanation.isApplication()
            ? Explanation.find(explanation.tree, typed.text)
            : explanation.subject;
    boolean all = tree || !explanation.isApplication() || typed.traceId() != null;
    boolean shown = all || typed.is("longest") || !top.equals(explanation.subject);
    ExplanationText.of(explanation, shown ? top : null, all).forEach(printer::line);
  }

  private void askAgent(TypedId typed, String jvm) {
    LiveExplanation explanation =
        new LiveExplanation(
            typed, application -> LiveWaits.ask(command.commandLine(), jvm, application));
    if (printer.wantsJson()) {
      printer.json(explanation.toJson());
    } else {
      explanation.toLines().forEach(printer::line);
    }
    String delayed = explanation.delayed();
    if (delayed != null) {
      printer.note(delayed);
    }
  }
}
