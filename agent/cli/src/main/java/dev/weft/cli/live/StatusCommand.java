package dev.weft.cli.live;

import dev.weft.cli.terminal.DataPrinter;
import dev.weft.core.control.Tree;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code status PID}. */
@Command(name = "status", description = "Show how each rule and receiver is doing, and why.")
public final class StatusCommand implements Runnable {
  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final Target target = new Target();

  @Parameters(arity = "0..1", paramLabel = "PID", description = "The JVM's process id.")
  private @Nullable String pid;

  @Override
  public void run() {
    Tree status;
    try (AgentConnection agent = target.connect(pid)) {
      status = agent.status();
    }
    if (printer.wantsJson()) {
      printer.json(status.raw());
    } else {
      new StatusView(printer).print(status);
    }
  }
}
