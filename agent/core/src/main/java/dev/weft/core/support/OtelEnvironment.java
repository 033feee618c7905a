package dev.weft.core.support;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * OpenTelemetry's {@code OTEL_*} variables. As in its Java agent, a system property such as {@code
 * otel.service.name} stands for the variable and outranks it, and an empty value counts as none.
 */
public final class OtelEnvironment {
  private final Map<String, String> values = new HashMap<>();
  private final Map<String, String> spellings = new HashMap<>();

  public OtelEnvironment(Map<String, String> variables, Properties properties) {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      if (variable.getKey().startsWith("OTEL_")) {
        put(variable.getKey(), variable.getKey(), variable.getValue());
      }
    }
    for (String property : properties.stringPropertyNames()) {
      if (property.startsWith("otel.")) {
        String name = property.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
        put(name, property, properties.getProperty(property, ""));
      }
    }
  }

  public static OtelEnvironment ofThisJvm() {
    return new OtelEnvironment(System.getenv(), System.getProperties());
  }

  private void put(String name, String spelling, String value) {
    if (!value.trim().isEmpty()) {
      values.put(name, value.trim());
      spellings.put(name, spelling);
    }
  }

  public @Nullable String get(String variable) {
    return values.get(variable);
  }

  public String get(String variable, String otherwise) {
    return values.getOrDefault(variable, otherwise);
  }

  /** For messages: the name that the user wrote. */
  public String spelling(String variable) {
    return spellings.getOrDefault(variable, variable);
  }
}
