package dev.weft.api;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named values, sorted by name. Each value is a String, a Boolean, a Long or a Double. */
public final class Attributes {
  public static final Attributes EMPTY = new Attributes(new Object[0]);

  private final Object[] keysAndValues;

  private Attributes(Object[] keysAndValues) {
    this.keysAndValues = keysAndValues;
  }

  public static Attributes of(String key, @Nullable Object value) {
    return builder().put(key, value).build();
  }

  public static Builder builder() {
    return new Builder(EMPTY.keysAndValues);
  }

  public Builder toBuilder() {
    return new Builder(keysAndValues);
  }

  public int size() {
    return keysAndValues.length / 2;
  }

  public String key(int index) {
    return (String) keysAndValues[2 * index];
  }

  public Object value(int index) {
    return keysAndValues[2 * index + 1];
  }

  public @Nullable Object get(String key) {
    for (int i = 0; i < size(); i++) {
      if (key(i).equals(key)) {
        return value(i);
      }
    }
    return null;
  }

  /** These attributes and the others, which win where both have a name. */
  public Attributes with(Attributes others) {
    return others.size() == 0 ? this : toBuilder().putAll(others).build();
  }

  /** A copy, in order of name. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < size(); i++) {
      map.put(key(i), value(i));
    }
    return map;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attributes
        && Arrays.equals(keysAndValues, ((Attributes) other).keysAndValues);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(keysAndValues);
  }

  @Override
  public String toString() {
    return toMap().toString();
  }

  /** Collects attributes. A later value replaces an earlier one of the same name. */
  public static final class Builder {
    private static final int SPARE_PAIRS = 4;

    /** Kept sorted, since there are seldom more than a dozen. */
    private Object[] pairs;

    private int size;

    private Builder(Object[] first) {
      pairs = Arrays.copyOf(first, first.length + 2 * SPARE_PAIRS);
      size = first.length / 2;
    }

    /** Null leaves things as they were. Numbers are widened, and other objects become text. */
    public Builder put(String key, @Nullable Object value) {
      if (value != null) {
        set(key, widen(value));
      }
      return this;
    }

    public Builder putAll(Attributes attributes) {
      for (int i = 0; i < attributes.size(); i++) {
        set(attributes.key(i), attributes.value(i));
      }
      return this;
    }

    public Builder remove(String key) {
      int index = search(key);
      if (index >= 0) {
        size--;
        System.arraycopy(pairs, 2 * index + 2, pairs, 2 * index, 2 * (size - index));
      }
      return this;
    }

    public Attributes build() {
      return new Attributes(Arrays.copyOf(pairs, 2 * size));
    }

    private void set(String key, Object value) {
      int index = search(key);
      if (index < 0) {
        index = -index - 1;
        if (2 * size == pairs.length) {
          pairs = Arrays.copyOf(pairs, 2 * pairs.length);
        }
        System.arraycopy(pairs, 2 * index, pairs, 2 * index + 2, 2 * (size - index));
        pairs[2 * index] = key;
        size++;
      }
      pairs[2 * index + 1] = value;
    }

    /** As {@link Arrays#binarySearch}, but it tries the end first, where most names go. */
    private int search(String key) {
      int low = 0;
      int high = size - 1;
      for (int middle = high; low <= high; middle = (low + high) >>> 1) {
        int order = key.compareTo((String) pairs[2 * middle]);
        if (order == 0) {
          return middle;
        } else if (order > 0) {
          low = middle + 1;
        } else {
          high = middle - 1;
        }
      }
      return -low - 1;
    }

    private static Object widen(Object value) {
      if (value instanceof String
          || value instanceof Long
          || value instanceof Double
          || value instanceof Boolean) {
        return value;
      }
      if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
        return ((Number) value).longValue();
      }
      // Through text, so that 0.1f stays 0.1.
      return value instanceof Float ? Double.valueOf(value.toString()) : value.toString();
    }
  }
}
