package dev.weft.core.path;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Looks keys up in one class of Scala's maps, which are no {@link java.util.Map}. */
final class ScalaMap {
  private static final PerClass<Optional<ScalaMap>> READERS =
      new PerClass<>(
          new ClassValue<Optional<ScalaMap>>() {
            @Override
            protected Optional<ScalaMap> computeValue(Class<?> type) {
              try {
                Class<?> map = Class.forName("scala.collection.Map", false, type.getClassLoader());
                return map.isAssignableFrom(type)
                    ? Optional.of(new ScalaMap(map))
                    : Optional.empty();
              } catch (ReflectiveOperationException noScala) {
                return Optional.empty();
              }
            }
          });

  private final Method get;
  private final Method isEmpty;
  private final Method content;

  private ScalaMap(Class<?> map) throws NoSuchMethodException {
    get = map.getMethod("get", Object.class);
    isEmpty = get.getReturnType().getMethod("isEmpty");
    content = get.getReturnType().getMethod("get");
  }

  /** Returns null unless the class is one of Scala's maps. */
  static @Nullable ScalaMap readerOf(Class<?> type) {
    return READERS.of(type).orElse(null);
  }

  @Nullable Object get(Object map, Object key) throws ReflectiveOperationException {
    Object option = get.invoke(map, key);
    return Boolean.TRUE.equals(isEmpty.invoke(option)) ? null : content.invoke(option);
  }
}
