package dev.weft.core.path;

import dev.weft.core.support.Modules;
import dev.weft.core.support.Text;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * A field written as {@code com.acme.Server#INSTANCE}: a way to the host's objects with no call.
 */
public final class StaticField {
  private final String className;
  private final String name;

  /**
   * Parses a field's name.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public StaticField(String text) {
    int hash = text.indexOf('#');
    if (hash <= 0 || hash == text.length() - 1 || text.indexOf('*') >= 0) {
      throw new IllegalArgumentException(
          Text.quote(text) + " must name one static field, as in com.acme.Server#INSTANCE");
    }
    className = text.substring(0, hash).trim();
    name = text.substring(hash + 1).trim();
  }

  public String className() {
    return className;
  }

  /** Reads the field from its class. The JDK's own private fields are never read. */
  public @Nullable Object read(Class<?> owner) throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    if (!Modifier.isStatic(field.getModifiers())) {
      throw new NoSuchFieldException(name + " is not static");
    } else if (!Modules.isJdkLoader(owner.getClassLoader())) {
      Modules.openToWeft(owner);
      field.setAccessible(true);
    }
    return field.get(null);
  }
}
