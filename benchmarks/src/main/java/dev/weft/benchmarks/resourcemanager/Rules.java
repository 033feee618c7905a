package dev.weft.benchmarks.resourcemanager;

import dev.weft.benchmarks.harness.Trial;
import java.io.IOException;
import java.util.List;

/** What a ResourceManager's Weft is asked to do, and the most CPU that it may then use. */
enum Rules {
  /** No agent at all. Beside another such, it shows how far two JVMs differ by chance. */
  NONE("no agent", 1.01),
  WHOLE_PACK("`yarn` with `otlp`", 1.03),
  WHOLE_PACK_TO_FILES("`yarn` with `file`", 1.03),
  LIFECYCLES("`yarn-lifecycles` with `otlp`", 1.03),
  /** Nothing is woven on a heartbeat's way. */
  STORES("`yarn-stores` with `otlp`", 1.005);

  final String label;
  final double goal;

  Rules(String label, double goal) {
    this.label = label;
    this.goal = goal;
  }

  List<String> flags(Trial trial) throws IOException {
    return switch (this) {
      case NONE -> List.of();
      case WHOLE_PACK -> trial.weft("include: [yarn]");
      case WHOLE_PACK_TO_FILES -> trial.weftWithFiles("include: [yarn]");
      case LIFECYCLES -> trial.weft("include: [yarn-lifecycles]");
      case STORES -> trial.weft("include: [yarn-stores]");
    };
  }
}
