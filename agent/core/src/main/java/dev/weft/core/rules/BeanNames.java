package dev.weft.core.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of a rule's {@code metrics2} key: what a histogram is called in Hadoop's metrics. */
public final class BeanNames {
  private final String metric;
  private final String bean;
  private final @Nullable String name;
  private final Map<String, String> names;
  private final String unit;

  public BeanNames(String metric, String bean, @Nullable String name, Map<String, String> names) {
    this(metric, bean, name, names, "s");
  }

  private BeanNames(
      String metric, String bean, @Nullable String name, Map<String, String> names, String unit) {
    this.unit = unit;
    this.metric = metric;
    this.bean = bean;
    this.name = name;
    this.names = names;
  }

  public BeanNames withUnit(String other) {
    return new BeanNames(metric, bean, name, names, other);
  }

  /** The histogram's unit, which a bean needs for its names before there is any sample. */
  public String unit() {
    return unit;
  }

  /** The full name of the histogram. */
  public String metric() {
    return metric;
  }

  /** The name of the bean, in which <code>{attribute}</code> stands for that value of a series. */
  public String bean() {
    return bean;
  }

  /** The name of all series in the bean, or null when {@link #names} picks one for each. */
  public @Nullable String name() {
    return name;
  }

  /** Names by method: the last part of {@code code.function.name}. */
  public Map<String, String> names() {
    return names;
  }
}
