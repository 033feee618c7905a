package dev.weft.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Keeps the page under 10 MB whatever the input: each part has room of its own, and what does not
 * fit is owned up to.
 */
final class Budget {
  /** With the page's own 0.4 MB, these come to 9.8 MB. */
  enum Part {
    LATENCY(2_500, "latency series", "the slowest of each metric"),
    APPLICATIONS(1_300, "applications", "the slowest, the waiting, the failed and the newest"),
    APPLICATION_TREES(1_300, "applications' full waterfalls", "those of the slowest"),
    LIFECYCLES(300, "lifecycles", "the longest, the failed and the newest"),
    LIFECYCLE_TREES(200, "lifecycles' full waterfalls", "those of the longest"),
    WAITS(50, "rows of time waited", "the longest"),
    DELAYS(250, "rows of start-up delays", "the first by queue"),
    EDGES(700, "event edges", "the slowest"),
    DISPATCHERS(100, "dispatchers", "the most clogged"),
    DUMPS(2_000, "dumps", "the newest"),
    STUCK(300, "reports of something stuck", "the newest"),
    SLOW(150, "slow spans", "the longest"),
    JVMS(150, "JVMs", "the last heard from"),
    FINDINGS(100, "findings", "the first");

    final int bytes;
    private final String things;
    private final String kept;

    Part(int kilobytes, String things, String kept) {
      this.bytes = kilobytes * 1000;
      this.things = things;
      this.kept = kept;
    }
  }

  private final List<String> leftOut = new ArrayList<>();

  <T, R> List<R> fit(Part part, Collection<T> bestFirst, Function<T, R> toJson) {
    return fit(part, bestFirst, bestFirst.size(), toJson);
  }

  /** The JSON of as many as fit. The total counts those that were dropped before now too. */
  <T, R> List<R> fit(Part part, Collection<T> bestFirst, long total, Function<T, R> toJson) {
    List<R> shown = within(part.bytes, bestFirst, toJson);
    if (shown.size() < total) {
      leftOut.add(
          String.format(
              Locale.ROOT,
              "The page has %,d of %,d %s: %s.",
              shown.size(),
              total,
              part.things,
              part.kept));
    }
    return shown;
  }

  static <T, R> List<R> within(long bytes, Collection<T> items, Function<T, R> toJson) {
    List<R> shown = new ArrayList<>();
    long room = bytes;
    for (T item : items) {
      R json = toJson.apply(item);
      room -= sizeOf(json);
      if (room < 0) {
        break;
      }
      shown.add(json);
    }
    return shown;
  }

  static int sizeOf(Object json) {
    return Page.embeddable(json).getBytes(UTF_8).length + 1;
  }

  List<String> leftOut() {
    return leftOut;
  }
}
