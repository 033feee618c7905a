package dev.weft.core.receiver.prometheus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.api.Metric;
import dev.weft.api.Point;
import dev.weft.api.ReceiverContext;
import dev.weft.core.view.Totals;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.OpenMetricsTextFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The body of one scrape. client_java writes only whole pages, from a model that takes a kilobyte
 * for each series, so it is given a few series at a time and the pieces are joined.
 */
final class Page {
  private static final int SERIES_PER_PIECE = 16;
  private static final byte[] OPEN_METRICS_END = "# EOF\n".getBytes(US_ASCII);

  private final ReceiverContext context;
  private final Buckets buckets;
  private final ExpositionFormatWriter format;
  private final byte[] end;
  private final Names names = new Names();
  private final Piece piece = new Piece();

  Page(ReceiverContext context, Buckets buckets, String acceptHeader) {
    ExpositionFormatWriter openMetrics = OpenMetricsTextFormatWriter.create();
    boolean open = openMetrics.accepts(acceptHeader);
    this.context = context;
    this.buckets = buckets;
    this.format = open ? openMetrics : PrometheusTextFormatWriter.create();
    this.end = open ? OPEN_METRICS_END : new byte[0];
  }

  String contentType() {
    return format.getContentType();
  }

  void writeTo(OutputStream out) throws IOException {
    List<Metric> metrics = new ArrayList<>(context.currentMetrics());
    metrics.sort(Comparator.comparing(Metric::name));
    write(Snapshots.target(names.labels(context.resource())), true, out);
    for (Metric metric : metrics) {
      write(metric, out);
    }
    out.write(end);
    if (!names.renamed().isEmpty()) {
      context.warn(
          "some metrics have the same name in Prometheus, so "
              + String.join(", ", names.renamed())
              + "; give their rules another \"metric\"");
    }
  }

  private void write(Metric metric, OutputStream out) throws IOException {
    String family = names.claim(metric);
    Map<Labels, List<Point>> byLabels = new TreeMap<>();
    // Prometheus has no start times, so it would miss a series that began again and caught up.
    for (Point point : Totals.ofLiveSeries(metric)) {
      byLabels
          .computeIfAbsent(names.labels(point.attributes()), unused -> new ArrayList<>(1))
          .add(point);
    }
    List<Map.Entry<Labels, List<Point>>> series = new ArrayList<>(byLabels.entrySet());
    for (int from = 0; from < series.size(); from += SERIES_PER_PIECE) {
      int to = Math.min(series.size(), from + SERIES_PER_PIECE);
      write(Snapshots.of(metric, family, series.subList(from, to), buckets), from == 0, out);
    }
  }

  private void write(MetricSnapshot snapshot, boolean startsFamily, OutputStream out)
      throws IOException {
    piece.reset();
    format.write(piece, MetricSnapshots.of(snapshot));
    piece.copyTo(out, startsFamily, end.length);
  }

  /** A small page, of which the big one takes a part. */
  private static final class Piece extends ByteArrayOutputStream {
    void copyTo(OutputStream out, boolean withHeading, int endLength) throws IOException {
      int from = 0;
      while (!withHeading && buf[from] == '#') {
        from = nextLine(from);
      }
      out.write(buf, from, count - endLength - from);
    }

    private int nextLine(int from) {
      int at = from;
      while (buf[at] != '\n') {
        at++;
      }
      return at + 1;
    }
  }
}
