package dev.weft.core.path;

import dev.weft.core.support.Modules;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a {@link Member} is read from one class. */
abstract class Accessor {
  private static final Object[] NO_ARGUMENTS = {};

  /** The value, or a {@link Failure}. */
  abstract @Nullable Object read(Object from);

  /** What it gives for every object of its class, or null when that depends on the object. */
  @Nullable Object constant() {
    return null;
  }

  /** The field or method that it reads, if it reads one. */
  @Nullable AccessibleObject target() {
    return null;
  }

  static ClassValue<Accessor> cacheFor(Member member) {
    return new ClassValue<Accessor>() {
      @Override
      protected Accessor computeValue(Class<?> type) {
        try {
          return resolve(member, type);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
          return always(new Failure(type.getName() + " cannot be inspected: " + e));
        }
      }
    };
  }

  private static Accessor resolve(Member member, Class<?> type)
      throws ReflectiveOperationException {
    String name = member.name();
    Accessor className = type == Class.class ? ClassName.readBy(member) : null;
    if (name.equals("class")) {
      return always(type);
    } else if (className != null) {
      return className;
    } else if (type.isArray() && name.equals("length")) {
      return new ArrayLength();
    }
    List<Class<?>> owners = selfAndSupertypes(type);
    Field field = member.isCall() ? null : findField(owners, name);
    if (field != null) {
      return new FieldAccessor(field);
    }
    for (String methodName : member.methodNames()) {
      Method method = findMethod(owners, methodName);
      if (method != null) {
        return isEnumsDeclaringClass(method)
            ? always(type.isEnum() ? type : type.getSuperclass())
            : new MethodAccessor(method);
      }
    }
    String wanted = member.isCall() ? "method " + name + "()" : "field or getter \"" + name + '"';
    return always(new Failure(type.getTypeName() + " has no " + wanted));
  }

  /** It is the same for all of a class, and packs ask for it on every event. */
  private static boolean isEnumsDeclaringClass(Method method) {
    return method.getDeclaringClass() == Enum.class && method.getName().equals("getDeclaringClass");
  }

  private static @Nullable Field findField(List<Class<?>> owners, String name)
      throws ReflectiveOperationException {
    for (Class<?> owner : owners) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) && open(owner, field, field.getModifiers())) {
          return field;
        }
      }
    }
    return null;
  }

  private static @Nullable Method findMethod(List<Class<?>> owners, String name)
      throws ReflectiveOperationException {
    for (Class<?> owner : owners) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && method.getParameterCount() == 0
            && method.getReturnType() != void.class
            && open(owner, method, method.getModifiers())) {
          return method;
        }
      }
    }
    return null;
  }

  /** Classes before interfaces, so that the nearest field wins. */
  private static List<Class<?>> selfAndSupertypes(Class<?> type) {
    List<Class<?>> types = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      types.add(each);
    }
    for (int i = 0; i < types.size(); i++) {
      Collections.addAll(types, types.get(i).getInterfaces());
    }
    return types;
  }

  /** Of the JDK only the public API is read, so a path means the same on every version. */
  private static boolean open(Class<?> owner, AccessibleObject member, int modifiers)
      throws ReflectiveOperationException {
    if (!Modules.isJdkLoader(owner.getClassLoader())) {
      Modules.openToWeft(owner);
    } else if (!Modifier.isPublic(modifiers & owner.getModifiers())
        || !owner.getName().startsWith("java")) {
      return false;
    }
    member.setAccessible(true);
    return true;
  }

  private static Accessor always(Object value) {
    return new Accessor() {
      @Override
      Object read(Object from) {
        return value;
      }

      @Override
      Object constant() {
        return value;
      }
    };
  }

  private static final class FieldAccessor extends Accessor {
    private final Field field;

    FieldAccessor(Field field) {
      this.field = field;
    }

    @Override
    Field target() {
      return field;
    }

    @Override
    @Nullable Object read(Object from) {
      try {
        return field.get(from);
      } catch (IllegalAccessException e) {
        return Failure.thrown("reading " + field.getName(), e);
      }
    }
  }

  private static final class MethodAccessor extends Accessor {
    private final Method method;

    MethodAccessor(Method method) {
      this.method = method;
    }

    @Override
    Method target() {
      return method;
    }

    @Override
    @Nullable Object read(Object from) {
      try {
        return method.invoke(from, NO_ARGUMENTS);
      } catch (InvocationTargetException e) {
        return Failure.thrown(method.getName() + "()", e.getTargetException());
      } catch (IllegalAccessException e) {
        return Failure.thrown(method.getName() + "()", e);
      }
    }
  }

  private static final class ArrayLength extends Accessor {
    @Override
    Object read(Object from) {
      return Array.getLength(from);
    }
  }
}
