package dev.weft.cli.check;

import static java.util.stream.Collectors.joining;

import dev.weft.core.weave.ClassFile;

/** A method on the class path. */
final class Candidate {
  final String className;
  final ClassFile.Method method;

  Candidate(String className, ClassFile.Method method) {
    this.className = className;
    this.method = method;
  }

  /** As in {@code Store#put(String, byte[])}. */
  String withoutPackage() {
    return Types.shortName(className) + "#" + signature();
  }

  private String signature() {
    return method.parameterTypes().stream()
        .map(Types::shortName)
        .collect(joining(", ", method.name() + "(", ")"));
  }

  /** Returns a selector that picks this method. */
  @Override
  public String toString() {
    return className + "#" + signature();
  }
}
