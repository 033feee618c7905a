package dev.weft.core.probe.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Headers in a map. Text is written; text, bytes, and lists or arrays of text are read. */
final class MapHeaders extends HeaderAccess {
  /** A map whose values are lists, as Spring's headers are, has a method that takes plain text. */
  private final @Nullable Method setter;

  MapHeaders(Class<?> type) {
    setter = HeaderMethods.writer(type);
  }

  /** A string among values of another type would fail later, in the host's own code. */
  @Override
  boolean canWrite(Object headers) {
    Map<?, ?> map = (Map<?, ?>) headers;
    for (Map.Entry<?, ?> header : map.entrySet()) {
      if (header.getKey() instanceof String && header.getValue() instanceof String) {
        return true;
      }
    }
    return map.isEmpty() || setter != null;
  }

  @Override
  List<String> read(Object headers, String name) {
    Map<?, ?> map = (Map<?, ?>) headers;
    Object exact = map.get(name);
    if (exact != null) {
      return textsOf(exact);
    }
    List<String> values = new ArrayList<>();
    for (Object key : spellingsOf(name, map)) {
      values.addAll(textsOf(map.get(key)));
    }
    return values;
  }

  @Override
  void write(Object headers, String name, @Nullable String value)
      throws ReflectiveOperationException {
    @SuppressWarnings("unchecked") // as far as canWrite can tell
    Map<String, Object> map = (Map<String, Object>) headers;
    for (String key : spellingsOf(name, map)) {
      map.remove(key);
    }
    if (value != null && setter != null) {
      setter.invoke(headers, name, value);
    } else if (value != null) {
      map.put(name, value);
    }
  }

  private static List<String> spellingsOf(String name, Map<?, ?> map) {
    List<String> keys = new ArrayList<>();
    for (Object key : map.keySet()) {
      if (key instanceof String && name.equalsIgnoreCase((String) key)) {
        keys.add((String) key);
      }
    }
    return keys;
  }

  private static List<String> textsOf(@Nullable Object value) {
    Collection<?> items =
        value instanceof Collection
            ? (Collection<?>) value
            : value instanceof Object[]
                ? Arrays.asList((Object[]) value)
                : Collections.singleton(value);
    List<String> texts = new ArrayList<>();
    for (Object item : items) {
      if (item instanceof CharSequence) {
        texts.add(item.toString());
      } else if (item instanceof byte[]) {
        texts.add(new String((byte[]) item, UTF_8));
      }
    }
    return texts;
  }
}
