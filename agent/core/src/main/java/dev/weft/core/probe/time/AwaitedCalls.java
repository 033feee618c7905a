package dev.weft.core.probe.time;

import dev.weft.api.SpanContext;
import dev.weft.core.metrics.Writer;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.RuleHealth;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.time.OpenCalls.ItemKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The calls of an {@code async} rule that have not completed, by the identity of the future or the
 * continuation that signals their completion. That item is held weakly, and many calls may share
 * it.
 */
final class AwaitedCalls {
  private static final int MAX_OPEN = 100_000;

  private final RuleHealth health;

  /** The newest call of each item, which links to the older ones. */
  private final ConcurrentHashMap<ItemKey, Link> byItem = new ConcurrentHashMap<>();

  private final AtomicInteger size = new AtomicInteger();

  AwaitedCalls(RuleHealth health) {
    this.health = health;
  }

  boolean isEmpty() {
    return byItem.isEmpty();
  }

  /** Whether one more call can be followed. If not, that call is counted as dropped. */
  boolean hasRoom() {
    boolean hasRoom = size.get() < MAX_OPEN;
    if (!hasRoom) {
      health.dropped("calls not timed: over " + MAX_OPEN + " open");
    }
    return hasRoom;
  }

  /** Adds a call, and returns whether it is the only one for its item. */
  boolean add(Awaited call) {
    size.incrementAndGet();
    while (true) {
      Link older = byItem.putIfAbsent(call.open.item, new Link(call, null));
      if (older == null || byItem.replace(call.open.item, older, new Link(call, older))) {
        return older == null;
      }
    }
  }

  boolean has(Object item) {
    return byItem.containsKey(new ItemKey(item));
  }

  @Nullable Awaited newest(Object item) {
    Link link = byItem.get(new ItemKey(item));
    return link == null ? null : link.call;
  }

  /**
   * Removes a call if it is the newest of its item. Returns false if it is not, as when another
   * thread has taken it.
   */
  boolean takeIfNewest(Awaited call) {
    ItemKey item = call.open.item;
    Link link = byItem.get(item);
    boolean taken =
        link != null
            && link.call == call
            && (link.older == null
                ? byItem.remove(item, link)
                : byItem.replace(item, link, link.older));
    if (taken) {
      size.decrementAndGet();
    }
    return taken;
  }

  /** Removes and returns the item's calls, so that only one thread can complete them. */
  List<Awaited> takeAll(ItemKey item) {
    List<Awaited> calls = new ArrayList<>(0);
    for (Link link = byItem.remove(item); link != null; link = link.older) {
      calls.add(link.call);
    }
    size.addAndGet(-calls.size());
    return calls;
  }

  List<OpenCall> all() {
    List<OpenCall> all = new ArrayList<>();
    for (Link newest : byItem.values()) {
      for (Link link = newest; link != null; link = link.older) {
        all.add(link.call.open);
      }
    }
    return all;
  }

  void forgetAbandoned() {
    for (Map.Entry<ItemKey, Link> entry : byItem.entrySet()) {
      int abandoned = entry.getKey().get() == null ? takeAll(entry.getKey()).size() : 0;
      for (int i = 0; i < abandoned; i++) {
        health.dropped("calls not timed: the host let go of a result that never completed");
      }
    }
  }

  /** One call that waits for its result. */
  static final class Awaited {
    final OpenCall open;
    final Site site;
    final @Nullable SpanContext span;

    private final AsyncOutcome outcome;

    Awaited(TimeProbe probe, AsyncOutcome outcome, Call call, Object item) {
      this.outcome = outcome;
      open = new OpenCall(probe, new ItemKey(item));
      site = call.site();
      span = call.isSpan() ? call.context() : null;
    }

    void complete(long now, @Nullable Object value, @Nullable Throwable error, Writer writer) {
      open.ended(outcome.read(now, site.method().name(), value, error), writer);
    }
  }

  private static final class Link {
    final Awaited call;
    final @Nullable Link older;

    Link(Awaited call, @Nullable Link older) {
      this.call = call;
      this.older = older;
    }
  }
}
