package dev.weft.cli.live;

import static java.util.Collections.singletonMap;

import dev.weft.cli.terminal.DataPrinter;
import dev.weft.core.control.Assignments;
import dev.weft.core.control.Tree;
import dev.weft.core.rules.Substitution;
import dev.weft.core.support.Text;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code receivers PID list|add|remove}. */
@Command(
    name = "receivers",
    description = "List, add or remove the receivers of a running JVM.",
    customSynopsis = {
      "weft receivers PID list",
      "       weft receivers PID add TYPE [KEY=VALUE...]",
      "       weft receivers PID remove ID"
    })
public final class ReceiversCommand implements Runnable {
  private static final List<String> ACTIONS = Arrays.asList("list", "add", "remove");

  /** Whoever types a relative path means the folder that they are in, not the JVM's. */
  private static final List<String> PATH_KEYS =
      Arrays.asList("dir", "jar", "certificate", "client_certificate", "client_key");

  @Mixin private final DataPrinter printer = new DataPrinter();
  @Mixin private final Target target = new Target();

  // One list, since the pid may be absent and comes before the action.
  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  @Override
  public void run() {
    boolean hasPid = !words.isEmpty() && !target.isRemote() && !ACTIONS.contains(words.get(0));
    Consumer<AgentConnection> action = action(words.subList(hasPid ? 1 : 0, words.size()));
    try (AgentConnection agent = target.connect(hasPid ? words.get(0) : null)) {
      action.accept(agent);
    }
  }

  private Consumer<AgentConnection> action(List<String> typed) {
    String action = typed.isEmpty() ? "list" : typed.get(0);
    if (action.equals("list") && typed.size() <= 1) {
      return this::list;
    }
    if (action.equals("add") && typed.size() >= 2 && !typed.get(1).contains("=")) {
      Map<String, String> settings = settings(typed.subList(2, typed.size()));
      return agent -> done("Added", agent.addReceiver(typed.get(1), settings));
    }
    if (action.equals("remove") && typed.size() == 2) {
      return agent -> {
        agent.removeReceiver(typed.get(1));
        done("Removed", typed.get(1));
      };
    }
    throw printer.misuse(
        ACTIONS.contains(action)
            ? "write receivers PID, then list, add TYPE [KEY=VALUE...] or remove ID"
            : "unknown action " + Text.quote(action) + "; " + Text.suggest(action, ACTIONS));
  }

  private Map<String, String> settings(List<String> typed) {
    try {
      Map<String, String> settings = Assignments.parse(typed);
      // So that a secret need not be on the command line, which every user can read.
      settings.replaceAll((key, value) -> Substitution.apply(value));
      if (!target.isRemote()) {
        for (String key : PATH_KEYS) {
          settings.computeIfPresent(key, (unused, path) -> new File(path).getAbsolutePath());
        }
      }
      return settings;
    } catch (IllegalArgumentException e) {
      throw printer.misuse(String.valueOf(e.getMessage()));
    }
  }

  private void list(AgentConnection agent) {
    Tree receivers = agent.status().get("receivers");
    if (printer.wantsJson()) {
      printer.json(receivers.raw());
    } else {
      new StatusView(printer).printReceivers(receivers.items());
    }
  }

  private void done(String verb, String id) {
    if (printer.wantsJson()) {
      printer.json(singletonMap("id", id));
    } else {
      printer.line(verb + " receiver " + id);
    }
  }
}
