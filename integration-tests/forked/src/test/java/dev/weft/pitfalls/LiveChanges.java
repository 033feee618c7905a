package dev.weft.pitfalls;

import static dev.weft.testing.Jvm.weft;

import dev.weft.testing.Fork;

/** The three ways in which Weft comes to retransform a host's classes. */
final class LiveChanges {
  private LiveChanges() {}

  /** Returns the status that the command prints. */
  static String attach(Fork host, String rules) {
    host.rewriteRules(rules);
    return weft("attach", host.pid(), host.folder().resolve("rules.yaml")).succeeded().stdout();
  }

  /** For the first reload of a host. */
  static void reload(Fork host, String rules) {
    host.rewriteRules(rules);
    host.awaitStderr("reloaded");
  }

  static void detach(Fork host) {
    weft("detach", host.pid()).succeeded();
  }
}
