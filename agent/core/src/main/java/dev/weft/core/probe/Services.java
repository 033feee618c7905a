package dev.weft.core.probe;

import dev.weft.core.export.Sink;
import dev.weft.core.metrics.Registry;
import dev.weft.core.support.Clock;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the probes of one agent share. */
public final class Services {
  final Registry registry;
  final Sink sink;
  final Clock clock;

  /** By rule name, when it last reported something slow or stuck. */
  final ConcurrentMap<String, Long> alarms = new ConcurrentHashMap<>();

  private final ConcurrentMap<String, FollowedEntities> followed = new ConcurrentHashMap<>();
  private final Function<String, @Nullable Class<?>> loadedHostClass;
  private volatile @Nullable Adoption adoption;

  public Services(
      Registry registry,
      Sink sink,
      Clock clock,
      Function<String, @Nullable Class<?>> loadedHostClass) {
    this.registry = registry;
    this.sink = sink;
    this.clock = clock;
    this.loadedHostClass = loadedHostClass;
  }

  /** Loads nothing, but goes through all loaded classes: not for a host thread. */
  public @Nullable Class<?> loadedHostClass(String name) {
    return loadedHostClass.apply(name);
  }

  /** Null while no {@code lifecycle} rule of that name is in force. */
  public @Nullable FollowedEntities followedBy(String ruleName) {
    return followed.get(ruleName);
  }

  /** Whether the spans of that rule's entities come from another JVM, as this one has seen none. */
  public boolean isRemote(String ruleName) {
    FollowedEntities entities = followed.get(ruleName);
    return entities == null || !entities.hasSeenAny();
  }

  /** See {@link FollowedEntities#rootProgressed}. */
  public void announceProgress(String root, long now) {
    for (FollowedEntities entities : followed.values()) {
      entities.rootProgressed(root, now);
    }
  }

  /** Null until a rule with {@code adopt} has seen a call. */
  public @Nullable Adoption adoption() {
    return adoption;
  }

  public void adopt(Adoption newest) {
    adoption = newest;
  }

  public void offer(String ruleName, FollowedEntities entities) {
    followed.put(ruleName, entities);
  }

  /** Leaves in place what a newer version of the rule has offered. */
  public void withdraw(String ruleName, FollowedEntities entities) {
    followed.remove(ruleName, entities);
  }
}
