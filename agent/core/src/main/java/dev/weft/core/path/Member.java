package dev.weft.core.path;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The step {@code .name} or {@code .name()}. It is resolved once for each class that it meets. */
public final class Member extends Step {
  /** By the step's text, so that a class is inspected once however many paths take that step. */
  private static final ConcurrentMap<String, ClassValue<Accessor>> RESOLVED =
      new ConcurrentHashMap<>();

  private final String name;
  private final boolean call;

  /** Each step has its own cache, so that it lists just the classes that its path has met. */
  private volatile @Nullable PerClass<Accessor> accessors;

  Member(String name, boolean call) {
    this.name = name;
    this.call = call;
  }

  public String name() {
    return name;
  }

  /** Whether it was written with parentheses, and so never reads a field. */
  public boolean isCall() {
    return call;
  }

  /** The methods to try, in order, when there is no field to read. */
  public List<String> methodNames() {
    String property = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    return call
        ? Collections.singletonList(name)
        : Arrays.asList("get" + property, "is" + property, name);
  }

  @Override
  @Nullable Object take(Object from, Roots roots) {
    return accessors().of(from.getClass()).read(from);
  }

  PerClass<Accessor> accessors() {
    PerClass<Accessor> known = accessors;
    if (known == null) {
      ClassValue<Accessor> fresh = Accessor.cacheFor(new Member(name, call));
      ClassValue<Accessor> shared = RESOLVED.putIfAbsent(toString(), fresh);
      known = new PerClass<>(shared != null ? shared : fresh);
      accessors = known;
    }
    return known;
  }

  @Override
  public String toString() {
    return call ? "." + name + "()" : "." + name;
  }
}
