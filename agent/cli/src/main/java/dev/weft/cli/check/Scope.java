package dev.weft.cli.check;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.weft.core.path.Path;
import dev.weft.core.rules.Selector;
import dev.weft.core.weave.ClassFile;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeDescription.Generic;
import org.jspecify.annotations.Nullable;

/**
 * The declared types that paths start from: at a method, in a block of a dump, or in a wait rule.
 */
final class Scope {
  private final List<Generic> self;
  private final @Nullable MethodDescription method;

  private final List<Generic> arguments;

  private Scope(List<Generic> self, @Nullable MethodDescription method, List<Generic> arguments) {
    this.arguments = arguments;
    this.self = self;
    this.method = method;
  }

  static Scope ofObject(List<Generic> self) {
    return new Scope(self, null, emptyList());
  }

  /** In a wait rule, the three arguments are a label, the scheduler, and a setting's name. */
  static Scope ofFacts(List<Generic> self, Generic scheduler) {
    Generic text = ClassFileMembers.generic(String.class);
    return new Scope(self, null, Arrays.asList(text, scheduler, text));
  }

  static Scope ofMethod(TypeDescription owner, ClassFile.Method wanted) {
    for (MethodDescription method : owner.getDeclaredMethods()) {
      if (isSame(method, wanted)) {
        return new Scope(
            method.isStatic() ? emptyList() : singletonList(owner.asGenericType()),
            method,
            method.getParameters().asTypeList());
      }
    }
    throw new IllegalStateException(owner.getName() + " has no " + wanted.name());
  }

  private static boolean isSame(MethodDescription method, ClassFile.Method wanted) {
    return (method.isConstructor() ? Selector.CONSTRUCTOR : method.getName()).equals(wanted.name())
        && !method.isBridge()
        && method.getParameters().asTypeList().asErasures().stream()
            .map(TypeDescription::getActualName)
            .collect(toList())
            .equals(wanted.parameterTypes());
  }

  /** Returns the declared types of the path's root, or none if this scope has no such root. */
  List<Generic> typesOf(Path path) {
    switch (path.root()) {
      case THIS:
        return self;
      case ARGUMENT:
        return path.argument() >= arguments.size()
            ? emptyList()
            : singletonList(arguments.get(path.argument()));
      case RESULT:
        return method == null || method.getReturnType().represents(void.class)
            ? emptyList()
            : singletonList(method.getReturnType());
      case ERROR:
        return singletonList(ClassFileMembers.generic(Throwable.class));
      default:
        return singletonList(ClassFileMembers.generic(String.class));
    }
  }

  String whyNot(Path path) {
    if (method == null) {
      return arguments.isEmpty()
          ? "a dump reads only this"
          : "a wait rule reads this, and arg0 to arg2";
    }
    if (path.root() == Path.Root.THIS) {
      return "a static method has no this";
    }
    if (path.root() == Path.Root.RESULT) {
      return "the method returns nothing";
    }
    int count = method.getParameters().size();
    return count == 0
        ? "the method has no arguments"
        : "the method's last argument is arg" + (count - 1);
  }
}
