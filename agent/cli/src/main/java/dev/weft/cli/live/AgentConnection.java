package dev.weft.cli.live;

import dev.weft.core.control.Tree;
import java.util.Map;

/** What can be asked of an agent by pid and by JMX alike. Every call answers or fails in time. */
interface AgentConnection extends AutoCloseable {
  Tree status();

  Tree histograms();

  /** Returns the new receiver's id. */
  String addReceiver(String type, Map<String, String> settings);

  void removeReceiver(String id);

  @Override
  void close();
}
