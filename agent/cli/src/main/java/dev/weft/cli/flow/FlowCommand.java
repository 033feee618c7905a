package dev.weft.cli.flow;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.weft.api.Signal;
import dev.weft.cli.recording.JsonFields;
import dev.weft.cli.recording.Metrics;
import dev.weft.cli.recording.Recording;
import dev.weft.cli.recording.TimeOptions;
import dev.weft.cli.terminal.DataPrinter;
import dev.weft.cli.terminal.Failure;
import dev.weft.core.support.Durations;
import dev.weft.core.support.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** Prints the graph of what flow rules recorded. */
@Command(name = "flow", description = "Draw who sent which event to whom, from recorded files.")
public final class FlowCommand implements Callable<Integer> {
  private enum Format {
    DOT,
    MERMAID,
    JSON
  }

  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final TimeOptions times = new TimeOptions();

  @Parameters(paramLabel = "DIR", arity = "1..*", description = Recording.PATHS)
  private List<Path> folders = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "dot (for Graphviz; the default), mermaid or json.")
  private Format format = Format.DOT;

  @Option(
      names = "--event-class",
      paramLabel = "NAME",
      split = ",",
      description = "Only events of these classes, such as ApplicationEventType.")
  private List<String> eventClasses = new ArrayList<>();

  @Option(
      names = "--service",
      paramLabel = "NAME",
      split = ",",
      description = "Only these services, such as NodeManager.")
  private List<String> services = new ArrayList<>();

  @Option(
      names = "--slow",
      paramLabel = "DURATION",
      converter = Seconds.class,
      description = "Mark edges whose p99 of waiting or handling reaches this. Default: 100ms.")
  private double slow = FlowGraph.SLOW;

  @Override
  public Integer call() throws IOException {
    Recording recording = new Recording(folders, times.range(), printer::note);
    Metrics metrics = new Metrics();
    recording.read("reading", EnumSet.of(Signal.METRICS), metrics);
    recording.problems().forEach(printer::note);
    metrics.leftOut().forEach(printer::note);

    FlowGraph graph = new FlowGraph(metrics);
    if (graph.edges().isEmpty()) {
      throw new Failure(
          "these files hold no events; record with a flow rule, such as the yarn-events pack's");
    }
    Predicate<RecordedRoute> wanted =
        among(graph, "service", RecordedRoute::service, services)
            .and(among(graph, "event class", RecordedRoute::eventClass, eventClasses));
    List<Edge> edges = graph.edges().stream().filter(e -> wanted.test(e.route)).collect(toList());
    if (edges.isEmpty()) {
      throw new Failure("that service has no events of that class; leave out --service");
    }
    print(edges, graph.queuesOf(wanted));
    return 0;
  }

  private void print(List<Edge> edges, List<EventQueue> queues) {
    if (printer.wantsJson() || format == Format.JSON) {
      printer.json(
          new JsonFields()
              .put("edges", edges.stream().map(edge -> edge.toJson(slow)).collect(toList()))
              .put("dispatchers", queues.stream().map(EventQueue::toJson).collect(toList()))
              .toMap());
    } else if (format == Format.MERMAID) {
      Mermaid.write(new Drawing(edges, slow), printer.out());
    } else {
      Dot.write(new Drawing(edges, slow), printer.out());
    }
  }

  /** Takes names in any case, and a class with or without its package. */
  private static Predicate<RecordedRoute> among(
      FlowGraph graph, String what, Function<RecordedRoute, String> name, List<String> typed) {
    Set<String> known =
        graph.edges().stream()
            .map(edge -> name.apply(edge.route))
            .collect(toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    Set<String> chosen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String each : typed) {
      String word = each.trim();
      String simple = word.substring(word.lastIndexOf('.') + 1);
      if (!known.contains(word) && !known.contains(simple)) {
        throw new Failure(
            "no events have the "
                + what
                + " "
                + Text.quote(word)
                + "; "
                + Text.suggest(simple, known));
      }
      chosen.add(known.contains(word) ? word : simple);
    }
    return route -> chosen.isEmpty() || chosen.contains(name.apply(route));
  }

  private static final class Seconds implements ITypeConverter<Double> {
    @Override
    public Double convert(String typed) {
      try {
        return Durations.parse(typed) / 1e9;
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
