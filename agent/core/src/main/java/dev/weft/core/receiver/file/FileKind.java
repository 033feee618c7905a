package dev.weft.core.receiver.file;

/** What a file holds. */
enum FileKind {
  METRICS("metrics", 1),
  TRACES("traces", 3),
  LOGS("logs", 1);

  /** As it stands in a file's name. */
  final String word;

  /** Its parts of a service's room in a full folder. */
  final int parts;

  FileKind(String word, int parts) {
    this.word = word;
    this.parts = parts;
  }

  String budgetKey() {
    return word + "_budget";
  }
}
