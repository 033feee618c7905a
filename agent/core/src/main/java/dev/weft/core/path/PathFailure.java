package dev.weft.core.path;

/** Stands in for the value of a step that failed. Cheaper than an exception, on every call. */
final class PathFailure {
  final String reason;

  PathFailure(String reason) {
    this.reason = reason;
  }

  /** Names the class alone: an exception's message is host code too, and may hold host data. */
  static PathFailure thrown(String what, Throwable error) {
    return new PathFailure(what + " threw " + error.getClass().getName());
  }
}
