package dev.weft.core.weave;

import dev.weft.core.probe.Sites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Where one tap has been woven, and where it could not be. It goes by name, so it holds no class,
 * and a class that is loaded or transformed again gets the same sites.
 */
public final class Weaving {
  private static final int MAX_PROBLEMS = 10;

  private final AtomicInteger methodsInJvm;
  private final Map<String, Map<String, Integer>> sitesByClass = new HashMap<>();
  private final Set<String> unwovenClasses = new HashSet<>();
  private final Set<Integer> unwovenSites = new HashSet<>();
  private final Map<String, String> problems = new LinkedHashMap<>();
  private boolean overLimit;
  private boolean closed;

  Weaving(AtomicInteger methodsInJvm) {
    this.methodsInJvm = methodsInJvm;
  }

  public synchronized int methods() {
    int methods = 0;
    for (Map.Entry<String, Map<String, Integer>> entry : sitesByClass.entrySet()) {
      for (Integer id : entry.getValue().values()) {
        methods += unwovenClasses.contains(entry.getKey()) || unwovenSites.contains(id) ? 0 : 1;
      }
    }
    return methods;
  }

  /** Why classes or methods were skipped: the first few. */
  public synchronized List<String> problems() {
    return new ArrayList<>(problems.values());
  }

  /**
   * Returns the id of the method's site, which is made if need be. Returns null when no more can be
   * made: the JVM has its most woven methods, or this weaving is retired.
   */
  synchronized @Nullable Integer siteFor(Match match, int maxMethods) {
    String className = match.wovenMethod().className();
    Map<String, Integer> sites = sitesByClass.get(className);
    Integer id = sites == null ? null : sites.get(match.siteKey());
    if (id != null || closed) {
      return id;
    } else if (methodsInJvm.get() >= maxMethods) {
      overLimit = true;
      return null;
    }
    if (sites == null) {
      sites = new HashMap<>();
      sitesByClass.put(className, sites);
    }
    methodsInJvm.incrementAndGet();
    id = Sites.add(match.tap().newSite(match.wovenMethod()));
    sites.put(match.siteKey(), id);
    return id;
  }

  /** Whether a class, or an interface that proxies implement, has sites. */
  synchronized boolean touches(String className) {
    return sitesByClass.containsKey(className);
  }

  /** Notes that one method has no calls to its site, though the rest of its class is woven. */
  synchronized void leftOut(int siteId) {
    unwovenSites.add(siteId);
  }

  synchronized boolean takeOverLimit() {
    boolean was = overLimit;
    overLimit = false;
    problems.remove("");
    return was;
  }

  /**
   * Notes a problem with a class, a method, a selector or, given no name, the limit. Returns
   * whether it is news.
   */
  synchronized boolean skipped(String className, String problem) {
    if (touches(className)) {
      unwovenClasses.add(className);
    }
    return problems.size() < MAX_PROBLEMS && problems.put(className, problem) == null;
  }

  /** Gives its share of the JVM's methods to the rules that come next. Its sites still work. */
  synchronized void retire() {
    closed = true;
    for (Map<String, Integer> sites : sitesByClass.values()) {
      methodsInJvm.addAndGet(-sites.size());
    }
  }

  synchronized void removeSites() {
    for (Map<String, Integer> sites : sitesByClass.values()) {
      for (int id : sites.values()) {
        Sites.remove(id);
      }
    }
  }
}
