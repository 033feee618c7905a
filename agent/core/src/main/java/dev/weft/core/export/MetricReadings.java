package dev.weft.core.export;

import dev.weft.api.Attributes;
import dev.weft.api.Metric;
import dev.weft.api.Point;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares and joins readings of all metrics, so that a series' last totals are not overwritten.
 */
final class MetricReadings {
  private MetricReadings() {}

  static int points(List<Metric> reading) {
    int points = 0;
    for (Metric metric : reading) {
      points += metric.points().size();
    }
    return points;
  }

  static List<Metric> withPoints(List<Metric> reading) {
    List<Metric> kept = new ArrayList<>();
    for (Metric metric : reading) {
      if (!metric.points().isEmpty()) {
        kept.add(metric);
      }
    }
    return kept;
  }

  /** Whether every series of the older reading goes on in the newer one. */
  static boolean supersedes(List<Metric> newer, List<Metric> older) {
    Map<String, Metric> current = byIdentity(newer);
    for (Metric metric : older) {
      Map<Attributes, Point> series = series(current, metric);
      for (Point point : metric.points()) {
        Point successor = series.get(point.attributes());
        if (successor == null || beganAgain(metric, point, successor)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * The newer reading, with up to {@code room} series that only the older one has. Those that do
   * not fit, or that have begun again from zero, are added to {@code lost}.
   */
  static List<Metric> union(List<Metric> newer, List<Metric> older, int room, List<Point> lost) {
    Map<String, Metric> joined = byIdentity(newer);
    int left = room;
    for (Metric metric : older) {
      Map<Attributes, Point> series = series(joined, metric);
      Metric latest = joined.get(identity(metric));
      List<Point> points = latest == null ? new ArrayList<>() : new ArrayList<>(latest.points());
      for (Point point : metric.points()) {
        Point successor = series.get(point.attributes());
        if (successor == null && left > 0) {
          left--;
          points.add(point);
        } else if (successor == null || beganAgain(metric, point, successor)) {
          lost.add(point);
        }
      }
      if (!points.isEmpty()) {
        joined.put(identity(metric), (latest == null ? metric : latest).withPoints(points));
      }
    }
    return new ArrayList<>(joined.values());
  }

  /** A gauge has no totals to lose. */
  private static boolean beganAgain(Metric metric, Point point, Point successor) {
    return metric.kind() != Metric.Kind.GAUGE
        && successor.startEpochNanos() != point.startEpochNanos();
  }

  private static Map<String, Metric> byIdentity(List<Metric> reading) {
    Map<String, Metric> metrics = new LinkedHashMap<>();
    for (Metric metric : reading) {
      metrics.put(identity(metric), metric);
    }
    return metrics;
  }

  private static Map<Attributes, Point> series(Map<String, Metric> metrics, Metric like) {
    Metric metric = metrics.get(identity(like));
    Map<Attributes, Point> series = new HashMap<>();
    if (metric != null) {
      for (Point point : metric.points()) {
        series.put(point.attributes(), point);
      }
    }
    return series;
  }

  private static String identity(Metric metric) {
    return metric.kind() + " " + metric.name();
  }
}
