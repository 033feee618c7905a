package dev.weft.cli.live;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weft.cli.terminal.DataPrinter;
import dev.weft.core.control.Tree;
import dev.weft.core.support.Durations;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code top PID}: a live screen on a terminal, and one plain table anywhere else. */
@Command(
    name = "top",
    description = "Show the live rate, percentiles and errors, and the slowest calls.")
public final class TopCommand implements Callable<Integer> {
  private static final long SHORTEST_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final Target target = new Target();
  @Mixin private final TopView view = new TopView();

  @Parameters(arity = "0..1", paramLabel = "PID", description = "The JVM's process id.")
  private @Nullable String pid;

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "DURATION",
      description = "The time between readings. Default: 2s.")
  private String interval = "2s";

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Print this many plain tables; 0 for no end. Default: 1 unless on a terminal.")
  private @Nullable Integer count;

  @Override
  public Integer call() throws IOException, InterruptedException {
    long nanos = intervalNanos();
    if (count != null && count < 0) {
      throw printer.misuse("--count cannot be negative; 0 means no end");
    }
    try (AgentConnection agent = target.connect(pid)) {
      Tree first = agent.histograms();
      if (count == null && !printer.wantsJson() && Screen.isAvailable()) {
        watch(agent, first, nanos);
      } else {
        print(agent, first, nanos, count == null ? 1 : count);
      }
    }
    return ExitCode.OK;
  }

  private long intervalNanos() {
    try {
      // A bare number is seconds, as for top itself.
      long nanos = Durations.parse(interval.matches("[\\d.]+") ? interval + "s" : interval);
      return Math.max(SHORTEST_INTERVAL_NANOS, nanos);
    } catch (IllegalArgumentException e) {
      throw printer.misuse("--interval: " + e.getMessage());
    }
  }

  private void print(AgentConnection agent, Tree first, long nanos, int tables)
      throws InterruptedException {
    Tree earlier = first;
    for (long i = 0; (tables == 0 || i < tables) && !printer.out().checkError(); i++) {
      NANOSECONDS.sleep(nanos);
      TopFrame frame = new TopFrame(earlier, agent.histograms());
      earlier = frame.reading();
      if (printer.wantsJson()) {
        printer.jsonLine(view.toJson(frame));
        continue;
      }
      if (i > 0) {
        printer.line("");
      }
      printer.line(StatusView.heading(frame.reading()));
      view.table(frame).forEach(printer::line);
      view.slowCallLines(frame).forEach(printer::line);
    }
  }

  private void watch(AgentConnection agent, Tree first, long nanos)
      throws IOException, InterruptedException {
    try (Screen screen = new Screen(printer.out())) {
      TopFrame frame = new TopFrame(first, first);
      long due = System.nanoTime() + nanos;
      while (true) {
        screen.show(
            Arrays.asList(StatusView.heading(frame.reading()), TopView.KEYS, ""),
            view.table(frame),
            view.slowCallLines(frame));
        Character key = screen.awaitKey(due - System.nanoTime());
        if (key == null) {
          due = System.nanoTime() + nanos;
          frame = new TopFrame(frame.reading(), agent.histograms());
        } else if (key == Screen.QUIT) {
          return;
        } else {
          view.press(key);
        }
      }
    }
  }
}
