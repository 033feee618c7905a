package dev.weft.core.probe.trace;

import dev.weft.core.support.PublicMethods;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Headers that are reached through methods which take a name and ignore its case, as those of a
 * servlet request do.
 */
final class HeaderMethods extends HeaderAccess {
  private final @Nullable Method readOne;
  private final @Nullable Method readAll;
  private final @Nullable Method write;

  HeaderMethods(Class<?> type) {
    readOne = reader(type);
    Method all = PublicMethods.find(type, "getHeaders", String.class);
    readAll = all != null && all.getReturnType() == Enumeration.class ? all : null;
    write = writer(type);
  }

  private static @Nullable Method reader(Class<?> type) {
    for (String name : READERS) {
      Method method = PublicMethods.find(type, name, String.class);
      if (method != null && method.getReturnType().isAssignableFrom(String.class)) {
        return method;
      }
    }
    return null;
  }

  static @Nullable Method writer(Class<?> type) {
    for (String name : WRITERS) {
      for (Class<?> valueType : new Class<?>[] {String.class, Object.class}) {
        Method method = PublicMethods.find(type, name, String.class, valueType);
        if (method != null) {
          return method;
        }
      }
    }
    return null;
  }

  @Override
  boolean canRead() {
    return readOne != null;
  }

  @Override
  boolean canWrite(Object headers) {
    return write != null;
  }

  @Override
  List<String> read(Object headers, String name) throws ReflectiveOperationException {
    Object first = readOne == null ? null : readOne.invoke(headers, name);
    if (!(first instanceof String)) {
      return Collections.emptyList();
    }
    List<String> values = new ArrayList<>();
    Enumeration<?> all = readAll == null ? null : (Enumeration<?>) readAll.invoke(headers, name);
    while (all != null && all.hasMoreElements()) {
      values.add(String.valueOf(all.nextElement()));
    }
    // A wrapper may override only the method that gives one value.
    return values.contains(first) ? values : Collections.singletonList((String) first);
  }

  @Override
  void write(Object headers, String name, @Nullable String value)
      throws ReflectiveOperationException {
    if (write != null && value != null) {
      write.invoke(headers, name, value);
    }
  }
}
