package dev.weft.core.path;

import dev.weft.core.support.Modules;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches loaded classes by reflection, and opens the member that it finds. */
final class LoadedMembers extends MemberSearch<Class<?>, Accessor> {
  @Override
  protected String nameOf(Class<?> type) {
    return type.getName();
  }

  @Override
  protected int modifiersOf(Class<?> type) {
    return type.getModifiers();
  }

  @Override
  protected boolean isJdks(Class<?> type) {
    return Modules.isJdkLoader(type.getClassLoader());
  }

  @Override
  protected @Nullable Class<?> superclassOf(Class<?> type) {
    return type.getSuperclass();
  }

  @Override
  protected List<Class<?>> interfacesOf(Class<?> type) {
    return Arrays.asList(type.getInterfaces());
  }

  @Override
  protected @Nullable Accessor lengthOf(Class<?> type) {
    return type.isArray() ? new Accessor.ArrayLength() : null;
  }

  @Override
  protected @Nullable Accessor field(Class<?> owner, String name) {
    for (Field field : owner.getDeclaredFields()) {
      if (field.getName().equals(name) && isReadable(owner, field.getModifiers())) {
        open(owner, field);
        return new Accessor.FieldAccessor(field);
      }
    }
    return null;
  }

  @Override
  protected @Nullable Accessor getter(Class<?> owner, String name) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == 0
          && method.getReturnType() != void.class
          && isReadable(owner, method.getModifiers())) {
        open(owner, method);
        return new Accessor.MethodAccessor(method);
      }
    }
    return null;
  }

  private void open(Class<?> owner, AccessibleObject member) {
    try {
      if (!isJdks(owner)) {
        Modules.openToWeft(owner);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    member.setAccessible(true);
  }
}
