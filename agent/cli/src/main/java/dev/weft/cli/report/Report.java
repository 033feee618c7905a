package dev.weft.cli.report;

import dev.weft.cli.explain.ApplicationIndex;
import dev.weft.cli.flow.Dispatcher;
import dev.weft.cli.flow.Edge;
import dev.weft.cli.flow.FlowGraph;
import dev.weft.cli.recording.Fields;
import dev.weft.cli.recording.Jvm;
import dev.weft.cli.recording.Metrics;
import dev.weft.cli.recording.Recording;
import dev.weft.cli.report.Budget.Part;
import dev.weft.cli.trace.TraceIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Reads a recording, and holds all that the page shows. Times are milliseconds since the epoch. */
final class Report {
  private final Budget budget = new Budget();
  private final Fields data = new Fields();
  private final List<String> leftOut = new ArrayList<>();

  Report(Recording recording) throws IOException {
    Metrics metrics = new Metrics();
    TraceIndex roots = new TraceIndex(id -> false);
    ApplicationIndex applications = new ApplicationIndex();
    Incidents incidents = new Incidents();
    Dumps dumps = new Dumps();
    recording.readAll(metrics, roots, applications, incidents, dumps);
    Explanations explained = new Explanations(roots, applications, recording);
    FlowGraph flow = new FlowGraph(metrics);
    List<Dispatcher> dispatchers = flow.dispatchers();

    List<Map<String, Object>> findings = Findings.in(explained, metrics, dispatchers, incidents);
    data.put("findings", budget.fit(Part.FINDINGS, findings, finding -> finding))
        .put("applications", explained.applicationsToJson(budget))
        .put("lifecycles", explained.othersToJson(budget))
        .put("waited", TimeWaited.toJson(metrics, budget))
        .put("delays", Delays.toJson(metrics, budget))
        .put("latency", Latency.toJson(metrics, budget))
        .put("slowEdge", FlowGraph.SLOW)
        .put("edges", edges(flow))
        .put("dispatchers", budget.fit(Part.DISPATCHERS, dispatchers, Dispatcher::toJson))
        .put("dumps", dumps.toJson(budget))
        .put("stuck", incidents.stuckToJson(budget))
        .put("slow", incidents.slowToJson(budget));
    addSources(recording.jvms());

    leftOut.addAll(metrics.leftOut());
    leftOut.addAll(roots.leftOut());
    leftOut.addAll(budget.leftOut());
    data.put("leftOut", leftOut).put("problems", recording.problems());
  }

  static long millis(long nanos) {
    return nanos / 1_000_000;
  }

  Map<String, Object> data() {
    return data.toMap();
  }

  List<String> leftOut() {
    return leftOut;
  }

  private List<Map<String, Object>> edges(FlowGraph flow) {
    List<Edge> edges = new ArrayList<>(flow.edges());
    edges.sort(Comparator.comparingDouble(Edge::delay).reversed());
    return budget.fit(Part.EDGES, edges, edge -> edge.toJson(FlowGraph.SLOW));
  }

  private void addSources(List<Jvm> jvms) {
    jvms.sort(Comparator.comparingLong(Jvm::lastHeard).reversed());
    data.put("from", millis(jvms.stream().mapToLong(Jvm::firstHeard).min().orElse(0)))
        .put("to", millis(jvms.get(0).lastHeard()))
        .put("jvmCount", jvms.size())
        .put("jvms", budget.fit(Part.JVMS, jvms, Report::toJson));
  }

  private static Map<String, Object> toJson(Jvm jvm) {
    return new Fields()
        .put("service", jvm.service())
        .put("host", jvm.host())
        .put("pid", jvm.pid())
        .put("from", millis(jvm.firstHeard()))
        .put("to", millis(jvm.lastHeard()))
        .toMap();
  }
}
