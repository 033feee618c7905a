package dev.weft.cli.check;

import dev.weft.core.path.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.bytebuddy.description.ModifierReviewable;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeDescription.Generic;
import org.jspecify.annotations.Nullable;

/** What one step of a path can read from one class: the agent's order, on class files. */
final class Members {
  private final Generic type;
  private final ClassPath classPath;
  private final List<Generic> owners = new ArrayList<>();

  Members(Generic type, ClassPath classPath) {
    this.type = type;
    this.classPath = classPath;
    Set<String> seen = new HashSet<>();
    Generic each = type;
    for (; each != null && seen.add(nameOf(each)); each = each.getSuperClass()) {
      owners.add(each);
    }
    for (int i = 0; i < owners.size(); i++) {
      for (Generic implemented : owners.get(i).getInterfaces()) {
        if (seen.add(nameOf(implemented))) {
          owners.add(implemented);
        }
      }
    }
  }

  /** The field, else the getter, else null. */
  @Nullable Access find(Member member) {
    if (type.isArray() && member.name().equals("length")) {
      return new Access("length", false, generic(int.class));
    }
    for (Generic owner : member.isCall() ? new ArrayList<Generic>() : owners) {
      for (FieldDescription field : owner.getDeclaredFields()) {
        if (field.getName().equals(member.name()) && isReadable(owner, field)) {
          return new Access("field " + label(owner, field.getName()), false, field.getType());
        }
      }
    }
    for (String name : member.methodNames()) {
      for (Generic owner : owners) {
        for (MethodDescription method : owner.getDeclaredMethods()) {
          if (method.getName().equals(name) && isGetter(owner, method)) {
            boolean hosts = !classPath.isJdks(nameOf(owner));
            return new Access("getter " + label(owner, name) + "()", hosts, method.getReturnType());
          }
        }
      }
    }
    return null;
  }

  /** An element, if this is an array, a map or a list. */
  @Nullable Access element() {
    Generic component = type.isArray() ? type.getComponentType() : null;
    if (component != null) {
      return new Access("array element", false, component);
    }
    for (Generic owner : owners) {
      boolean isMap =
          nameOf(owner).equals("java.util.Map") || nameOf(owner).equals("scala.collection.Map");
      if (isMap
          || nameOf(owner).equals("java.util.List")
          || nameOf(owner).equals("java.util.concurrent.atomic.AtomicReferenceArray")) {
        Generic element =
            owner.getSort().isParameterized()
                ? owner.getTypeArguments().get(isMap ? 1 : 0)
                : generic(Object.class);
        return new Access(isMap ? "map entry" : "list element", false, element);
      }
    }
    return null;
  }

  /** What a path could have said here, with or without parentheses. */
  Collection<String> names(boolean called) {
    Set<String> names = new TreeSet<>();
    for (Generic owner : owners) {
      for (FieldDescription field : owner.getDeclaredFields()) {
        if (!called && isReadable(owner, field) && !field.isStatic()) {
          names.add(field.getName());
        }
      }
      for (MethodDescription method : owner.getDeclaredMethods()) {
        if (isGetter(owner, method) && !nameOf(owner).equals("java.lang.Object")) {
          String name =
              called ? method.getName() : method.getName().replaceFirst("^(get|is)(?=[A-Z])", "");
          names.add(Character.toLowerCase(name.charAt(0)) + name.substring(1));
        }
      }
    }
    return names;
  }

  private boolean isGetter(Generic owner, MethodDescription method) {
    return method.isMethod()
        && !method.isBridge()
        && method.asDefined().getDescriptor().matches("\\(\\)[^V].*")
        && isReadable(owner, method);
  }

  /** Of the JDK, the agent reads only the public API. */
  private boolean isReadable(Generic owner, ModifierReviewable.OfByteCodeElement member) {
    return !classPath.isJdks(nameOf(owner))
        || (member.isPublic() && owner.asErasure().isPublic() && nameOf(owner).startsWith("java"));
  }

  private static String label(Generic owner, String member) {
    return Types.shortName(nameOf(owner)) + "." + member;
  }

  static String nameOf(Generic type) {
    return type.asErasure().getActualName();
  }

  static Generic generic(Class<?> jdkType) {
    return TypeDescription.ForLoadedType.of(jdkType).asGenericType();
  }

  /** One way to take a step, and the declared type of what it gives. */
  static final class Access {
    final String words;
    final boolean runsHostCode;
    final Generic type;

    Access(String words, boolean runsHostCode, Generic type) {
      this.words = words;
      this.runsHostCode = runsHostCode;
      this.type = type;
    }
  }
}
