package dev.weft.core.path;

import dev.weft.core.support.Modules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Something that is worked out once for each class, and keeps no class from being unloaded.
 *
 * <p>A daemon that wakes for each request finds nothing in the processor's caches, and a {@link
 * ClassValue} lookup touches seven objects. So the classes that can never be unloaded are also
 * listed in one array.
 */
final class PerClass<T> {
  private static final int MOST_LISTED = 32;
  private static final ClassLoader SYSTEM_LOADER = ClassLoader.getSystemClassLoader();

  private final ClassValue<T> all;

  /** Each class is followed by its value. An entry that a race loses is added again later. */
  private volatile Object[] listed = {};

  PerClass(ClassValue<T> all) {
    this.all = all;
  }

  @SuppressWarnings("unchecked") // only lookUp fills the array
  T of(Class<?> type) {
    Object[] pairs = listed;
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i] == type) {
        return (T) pairs[i + 1];
      }
    }
    return lookUp(type, pairs);
  }

  /** The classes that it has been asked about and that can never be unloaded, earliest first. */
  List<Class<?>> listed() {
    Object[] pairs = listed;
    List<Class<?>> types = new ArrayList<>();
    for (int i = 0; i < pairs.length; i += 2) {
      types.add((Class<?>) pairs[i]);
    }
    return types;
  }

  private T lookUp(Class<?> type, Object[] pairs) {
    T value = all.get(type);
    if (pairs.length < 2 * MOST_LISTED && isPermanent(type)) {
      Object[] more = Arrays.copyOf(pairs, pairs.length + 2);
      more[pairs.length] = type;
      more[pairs.length + 1] = value;
      listed = more;
    }
    return value;
  }

  /** A hidden class, which has a slash in its name, can go before its loader does. */
  private static boolean isPermanent(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return (loader == SYSTEM_LOADER || Modules.isJdkLoader(loader))
        && type.getName().indexOf('/') < 0;
  }
}
