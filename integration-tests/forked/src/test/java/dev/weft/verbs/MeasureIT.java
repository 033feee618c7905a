package dev.weft.verbs;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weft.prometheus.Http;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Jvm;
import dev.weft.testing.Numbers;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Numbers that a host already has, through the file, Prometheus and console receivers. */
class MeasureIT {
  private static final long LARGE = 5_000_000_000L;
  private static final String RULES =
      """
      receivers:
        - {type: file, dir: weft-out}
        - {type: prometheus, host: 127.0.0.1, port: 0}
        - {type: console}
      rules:
        - measure: "**$Ledger#wrote"
          name: write
          unless: {result: "false"}
          histograms:
            size: {value: arg1, unit: bytes}
            pause: {value: arg2, unit: ms}
          counters:
            calls:
            paused: {value: arg2, unit: ms}
          heaviest: {user: arg0}
          slow: 2s
        - measure: "**$Ledger#drain"
          name: drain
          counters: {rows: {value: arg0.remaining(), unit: "{row}"}}
          at_entry: rows
      """;

  private static Telemetry seen;
  private static String page;
  private static String console;
  private static Path output;

  static final class Ledger {
    public static void main(String[] arguments) throws IOException {
      for (int i = 0; i < 5000; i++) {
        wrote("once" + i, 0, 0);
      }
      for (int i = 0; i < 100; i++) {
        wrote("alice", 1000, 0.25);
      }
      wrote("bob", LARGE, 2500);
      wrote("bob", -1, Double.NaN);
      wrote("nobody", 77, 77);
      drain(ByteBuffer.allocate(12));
      System.out.println("ready");
      System.in.read();
    }

    static boolean wrote(String user, long bytes, double pauseMillis) {
      return !user.equals("nobody");
    }

    static void drain(ByteBuffer rows) {
      rows.position(rows.limit());
    }
  }

  @BeforeAll
  static void run() throws Exception {
    try (Fork host = jvm(Ledger.class).withExactRules(RULES).start()) {
      host.awaitStdout("ready");
      page = Http.scrape(Http.portOf(host));
      seen = host.finish().telemetry();
      console = host.stderr();
      output = host.output();
    }
  }

  @Test
  void amountsKeepTheirSumFromZeroToGigabytes() {
    Histogram sizes = seen.histogram("write.size");

    assertThat(sizes.count()).isEqualTo(5101);
    assertThat(sizes.sum()).isEqualTo(LARGE + 100_000.0);
    assertThat(sizes.min()).isZero();
    assertThat(sizes.quantile(0.99)).isCloseTo(1000, within(50.0));
    assertThat(seen.exportsOf("write.size").get(0).getUnit()).isEqualTo("By");
  }

  static final class Blocks {
    static final long[] SIZES = {0, 1, 2, 3, 1000, 1024, 1100, 4096, 1 << 27, 1L << 40, 1L << 41};

    public static void main(String[] arguments) throws IOException {
      LongStream.of(SIZES).forEach(Blocks::wrote);
      System.in.read();
    }

    static void wrote(long bytes) {}
  }

  @Test
  void explicitBucketsOfOtlpFitSizesFromNothingToTerabytes() {
    String rules =
        """
        interval: 100ms
        receivers: [{type: otlp, endpoint: '%s', histogram: explicit}]
        rules: [{measure: '**$Blocks#wrote', name: block, histograms: {size: {value: arg0, unit: bytes}}}]
        """;
    try (Collector collector = Collector.http();
        Fork host =
            jvm(Blocks.class).withExactRules(rules.formatted(collector.endpoint())).start()) {
      Telemetry sent = collector.await(all -> !wholeReadings(all).isEmpty());
      host.finish().succeeded();

      HistogramDataPoint point = wholeReadings(sent).get(0);
      assertThat(point.getExplicitBoundsList()).startsWith(1.0, 2.0, 4.0).endsWith(0x1p40);
      long counted = 0;
      for (int i = 0; i < point.getExplicitBoundsCount(); i++) {
        double bound = point.getExplicitBounds(i);
        counted += point.getBucketCounts(i);
        assertThat(counted)
            .as("up to %.0f bytes", bound)
            .isEqualTo(LongStream.of(Blocks.SIZES).filter(size -> size <= bound).count());
      }
    }
  }

  private static List<HistogramDataPoint> wholeReadings(Telemetry sent) {
    return sent.exportsOf("block.size").stream()
        .flatMap(metric -> metric.getHistogram().getDataPointsList().stream())
        .filter(point -> point.getCount() == Blocks.SIZES.length)
        .toList();
  }

  @Test
  void timeIsExportedInSeconds() {
    assertThat(seen.histogram("write.pause").max()).isEqualTo(2.5);
    assertThat(seen.counter("write.paused").value()).isCloseTo(2.525, within(1e-9));
    assertThat(seen.exportsOf("write.paused").get(0).getUnit()).isEqualTo("s");
  }

  @Test
  void counterWithoutAValueCountsTheCallsThatItsConditionAdmits() {
    assertThat(seen.counter("write.calls").count()).isEqualTo(5102);
  }

  @Test
  void whatIsNoAmountIsCountedAsDropped() {
    assertThat(seen.counter("weft.rule.dropped").where("rule", "write").count()).isEqualTo(3);
  }

  @Test
  void numberCanBeReadAtTheEntry() {
    assertThat(seen.counter("drain.rows").count()).isEqualTo(12);
  }

  @Test
  void heaviestValuesAreShownInBoundedSeries() {
    Numbers callers = seen.gauge("write.calls.by.user");

    assertThat(callers.where(series -> series.point().getAsDouble() > 0)).hasSize(10);
    assertThat(callers.where("user", "alice").count()).isBetween(95L, 100L);
    assertThat(seen.gauge("write.size.by.user").where("user", "bob").count()).isEqualTo(LARGE);
  }

  @Test
  void slowTimeLeavesASpanOfThatLength() {
    Span span = seen.spans().single();

    assertThat(span.name()).isEqualTo("write.pause");
    assertThat(span.duration()).isEqualTo(Duration.ofMillis(2500));
    assertThat(span.attribute("user")).isEqualTo("bob");
  }

  @Test
  void prometheusNamesTheUnitsAndHasBucketsThatFit() {
    assertThat(page.lines())
        .contains(
            "write_size_bytes_bucket{le=\"1.0\"} 5000",
            "write_size_bytes_bucket{le=\"1024.0\"} 5100",
            "write_size_bytes_bucket{le=\"4.294967296E9\"} 5100",
            "write_size_bytes_bucket{le=\"8.589934592E9\"} 5101",
            "write_paused_seconds_total 2.525",
            "write_paused_by_user_seconds{user=\"bob\"} 2.5",
            "drain_rows_total 12.0");
  }

  @Test
  void consoleShowsEachInItsUnit() {
    assertThat(console).containsPattern("5,000,000,000 B +5,000,100,000 B +all");
    assertThat(console).containsPattern("total +write.calls\\n.* 5,102 +all");
  }

  @Test
  void reportDoesNotTakeBytesForSeconds() throws IOException {
    Path report = output.resolveSibling("report.html");
    Jvm.weft("report", output, "-o", report).succeeded();

    assertThat(Files.readString(report))
        .contains("write.pause")
        .containsPattern("\"write\\.size\"[^\\[]*\"unit\":\"By\"");
  }
}
