package dev.weft.core.rules;

import dev.weft.api.Attributes;
import dev.weft.api.Hierarchy;
import dev.weft.core.support.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rule, after includes and patches, with the keys that all verbs share. Its verb reads the rest
 * from {@link #section}. Two rules are equal when they say the same, wherever they stand.
 */
public final class Rule {
  private static final int DEFAULT_LIMIT = 2000;

  private final DraftRule draft;
  private final String content;
  private final Section section;
  private final PathReader paths;
  private final List<Selector> selectors;
  private final List<Selector> excludes = new ArrayList<>();
  private final String metric;
  private final Attributes constants;
  private final int limit;
  private final @Nullable Hierarchy hierarchy;
  private final List<BeanNames> beanNames = new ArrayList<>();
  private final @Nullable String hint;

  Rule(DraftRule draft, String service) {
    this.draft = draft;
    StringBuilder described =
        new StringBuilder(draft.name).append('\n').append(service).append('\n');
    draft.node.describe(described);
    content = described.toString();
    section = new Section(draft.node, "a " + draft.verb + " rule");
    paths = new PathReader(service);
    selectors = selectors(section, draft.verb);
    for (Scalar exclude : section.scalars("exclude")) {
      excludes.add(exclude.selector());
    }
    boolean named = section.has("name");
    metric =
        section.has("metric") || named
            ? section.scalar(section.has("metric") ? "metric" : "name").metricName()
            : "method";
    Attributes.Builder fixed = Attributes.builder();
    for (Map.Entry<String, String> constant : settings(section.section("constants")).entrySet()) {
      fixed.put(constant.getKey(), constant.getValue());
    }
    constants = fixed.build();
    limit = section.count("limit", DEFAULT_LIMIT);
    hierarchy = hierarchy(section.section("rollup"));
    for (Section entry : section.sections("metrics2")) {
      beanNames.add(beanNames(metric, entry));
    }
    hint = section.setting("hint");
  }

  /** The selectors under a key, of which there must be at least one. */
  public static List<Selector> selectors(Section section, String key) {
    List<Selector> selectors = new ArrayList<>();
    for (Scalar scalar : section.someScalars(key)) {
      selectors.add(scalar.selector());
    }
    return Collections.unmodifiableList(selectors);
  }

  /** The given name, else the verb and its selectors. */
  public String name() {
    return draft.name;
  }

  public String verb() {
    return draft.verb;
  }

  /** File, line and column. */
  public String place() {
    return draft.node.place;
  }

  public boolean isFromPack() {
    return draft.fromPack;
  }

  public Section section() {
    return section;
  }

  public PathReader paths() {
    return paths;
  }

  public List<Selector> selectors() {
    return selectors;
  }

  public List<Selector> excludes() {
    return Collections.unmodifiableList(excludes);
  }

  /** The prefix of its metrics. */
  public String metric() {
    return metric;
  }

  public Attributes constants() {
    return constants;
  }

  public int limit() {
    return limit;
  }

  public @Nullable Hierarchy hierarchy() {
    return hierarchy;
  }

  public List<BeanNames> beanNames() {
    return Collections.unmodifiableList(beanNames);
  }

  /** Whether the same series would mean the same under both. */
  public boolean hasSameAttributesAs(Rule other) {
    return describeAttributes().equals(other.describeAttributes());
  }

  private String describeAttributes() {
    StringBuilder described = new StringBuilder();
    Node.Entry attributes =
        draft.node.entries == null ? null : draft.node.entries.get("attributes");
    if (attributes != null) {
      attributes.value.describe(described);
    }
    return described.toString();
  }

  public @Nullable String hint() {
    return hint;
  }

  private static @Nullable Hierarchy hierarchy(Section rollup) {
    List<String> keys = rollup.keys();
    if (keys.size() > 1) {
      throw rollup.fault("rollup takes one attribute; remove " + Text.quote(keys.get(1)));
    }
    return keys.isEmpty() ? null : new Hierarchy(keys.get(0), rollup.scalar(keys.get(0)).text());
  }

  /** Tells its {@code metrics2} entries of a histogram that is not of seconds. */
  public void declareUnit(String histogram, String unit) {
    for (int i = 0; i < beanNames.size(); i++) {
      if (beanNames.get(i).metric().equals(histogram)) {
        beanNames.set(i, beanNames.get(i).withUnit(unit));
      }
    }
  }

  private static BeanNames beanNames(String prefix, Section entry) {
    String metric = prefix + "." + entry.scalar("metric").metricName();
    if (entry.has("name") == entry.has("names")) {
      throw entry.fault("a metrics2 entry needs either name or names");
    }
    return new BeanNames(
        metric,
        entry.scalar("bean").setting(),
        entry.setting("name"),
        settings(entry.section("names")));
  }

  private static Map<String, String> settings(Section section) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String key : section.keys()) {
      settings.put(key, section.scalar(key).setting());
    }
    return Collections.unmodifiableMap(settings);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rule && content.equals(((Rule) other).content);
  }

  @Override
  public int hashCode() {
    return content.hashCode();
  }
}
