package dev.weft.core.control;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed request or answer. What is missing reads as empty or zero, so a command and an agent of
 * different versions still understand each other.
 */
public final class Tree {
  private final @Nullable Object value;

  private Tree(@Nullable Object value) {
    this.value = value;
  }

  /** Over maps, lists, strings, numbers and booleans. */
  public static Tree of(@Nullable Object value) {
    return new Tree(value);
  }

  public static Tree parse(String json) throws IOException {
    return new Tree(JSON.std.anyFrom(json));
  }

  public Tree get(String key) {
    return new Tree(value instanceof Map ? ((Map<?, ?>) value).get(key) : null);
  }

  public List<Tree> items() {
    List<Tree> items = new ArrayList<>();
    if (value instanceof List) {
      ((List<?>) value).forEach(item -> items.add(new Tree(item)));
    }
    return items;
  }

  public Map<String, Tree> entries() {
    Map<String, Tree> entries = new LinkedHashMap<>();
    if (value instanceof Map) {
      ((Map<?, ?>) value).forEach((key, item) -> entries.put(key.toString(), new Tree(item)));
    }
    return entries;
  }

  public boolean isAbsent() {
    return value == null;
  }

  public String text() {
    return raw().toString();
  }

  public long integer() {
    return value instanceof Number ? ((Number) value).longValue() : 0;
  }

  public double number() {
    return value instanceof Number ? ((Number) value).doubleValue() : 0;
  }

  /** The map, list, string, number or boolean itself. */
  public Object raw() {
    return value == null ? "" : value;
  }
}
