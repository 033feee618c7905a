package dev.weft.cli.explain;

import static dev.weft.cli.explain.ApplicationTree.DIAGNOSTICS;

import dev.weft.cli.trace.TraceNode;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Why an application failed, from its own diagnostics or else from its containers'. */
final class ApplicationFailure {
  final @Nullable String cause;
  final @Nullable String diagnostics;

  private ApplicationFailure(@Nullable String cause, @Nullable String diagnostics) {
    this.cause = cause;
    this.diagnostics = diagnostics;
  }

  /** Null unless it failed. */
  static @Nullable ApplicationFailure of(ApplicationTree application, StartUp.Outcome outcome) {
    if (outcome != StartUp.Outcome.FAILED && !"FAILED".equals(application.finalStatus())) {
      return null;
    }
    String own = application.text(DIAGNOSTICS);
    String rootCause = own == null ? null : new Diagnostics(own).rootCause();
    TraceNode container = rootCause == null ? lastFailedContainer(application) : null;
    String onNode = container == null ? null : container.text(DIAGNOSTICS);
    if (container != null
        && onNode != null
        && (own == null || new Diagnostics(onNode).rootCause() != null)) {
      // The application's own words may be cut short of the cause, or only count the failed tasks.
      String gist = new Diagnostics(onNode).gist();
      if (application.isMaster(container)) {
        return new ApplicationFailure(gist, onNode);
      }
      String task = "the last task to fail was " + container.name() + ": " + gist;
      return new ApplicationFailure(
          own == null ? task : new Diagnostics(own).gist().replaceFirst("\\.$", "") + "; " + task,
          onNode);
    }
    return new ApplicationFailure(own == null ? null : new Diagnostics(own).gist(), own);
  }

  private static @Nullable TraceNode lastFailedContainer(ApplicationTree application) {
    TraceNode attempt = application.lastAttempt();
    return attempt == null
        ? null
        : application.onNodes(attempt).stream()
            .filter(
                each ->
                    each.error() != null
                        || String.valueOf(each.text("yarn.exit_code")).matches("[1-9]\\d*"))
            .max(Comparator.comparingLong(TraceNode::end))
            .orElse(null);
  }
}
