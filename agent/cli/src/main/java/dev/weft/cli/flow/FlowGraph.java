package dev.weft.cli.flow;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weft.cli.recording.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who sent which event to whom, and the queues between them. */
public final class FlowGraph {
  /** An edge is slow from this many seconds, unless the user says otherwise. */
  public static final double SLOW = 0.1;

  private final Collection<RecordedRoute> routes;
  private final List<Edge> edges = new ArrayList<>();

  public FlowGraph(Metrics metrics) {
    routes = Routes.in(metrics);
    Map<List<String>, RecordedRoute> forwarders = new HashMap<>();
    for (RecordedRoute route : routes) {
      if (route.forwarded.count() > 0) {
        forwarders.put(eventOf(route), route);
      }
    }
    routes.forEach(route -> addEdges(route, forwarders.get(eventOf(route))));
    edges.sort(
        Comparator.comparing((Edge edge) -> edge.route.service())
            .thenComparing(edge -> edge.sender)
            .thenComparing(edge -> edge.destination)
            .thenComparing(edge -> edge.route.eventType()));
  }

  public List<Edge> edges() {
    return edges;
  }

  /** Returns the queues, those in which items wait longest first. */
  public List<EventQueue> queues() {
    return queuesOf(route -> true);
  }

  List<EventQueue> queuesOf(Predicate<RecordedRoute> wanted) {
    return routes.stream()
        .filter(route -> route.sent() > 0)
        .collect(
            groupingBy(
                route -> Arrays.asList(route.service(), route.dispatcher()),
                LinkedHashMap::new,
                toList()))
        .values()
        .stream()
        .filter(ofOneQueue -> ofOneQueue.stream().anyMatch(wanted))
        .map(EventQueue::new)
        .sorted(Comparator.comparingDouble(EventQueue::clog).reversed())
        .collect(toList());
  }

  private static List<String> eventOf(RecordedRoute route) {
    return Arrays.asList(route.service(), route.eventClass(), route.eventType());
  }

  /** A queue that only forwards has no edges: the next one keeps the sender, and has them. */
  private void addEdges(RecordedRoute route, @Nullable RecordedRoute firstQueue) {
    long handled = route.allHandled().stream().mapToLong(RecordedRoute.Handled::count).sum();
    if (route.bySender.isEmpty()) {
      route.byHandler.forEach(
          (handler, took) ->
              edges.add(
                  new Edge(route, RecordedRoute.NO_SENDER, handler, null, took.count(), false)));
    }
    // Nothing says which of several senders' items went to which of several handlers.
    boolean apportioned = route.bySender.size() > 1 && route.byHandler.size() > 1;
    boolean estimated = apportioned || route.hasEstimates();
    route.bySender.forEach(
        (sender, sent) -> {
          if (handled == 0 && sent.count > 0) {
            edges.add(
                new Edge(
                    route, sender, RecordedRoute.NO_HANDLER, firstQueue, sent.count, estimated));
          }
          route.byHandler.forEach(
              (handler, took) -> {
                long count = Math.round((double) sent.count * took.count() / handled);
                if (count > 0) {
                  edges.add(new Edge(route, sender, handler, firstQueue, count, estimated));
                }
              });
        });
  }
}
