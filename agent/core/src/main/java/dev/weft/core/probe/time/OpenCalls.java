package dev.weft.core.probe.time;

import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Tap;
import dev.weft.core.rules.Section;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a rule with {@code until} that have not ended, by the identity of their item. Items
 * are held weakly. A call that cannot be followed is counted as dropped, since the time to its
 * method's return would be a wrong duration.
 */
final class OpenCalls {
  /** Marks a call that could not be followed, and so must not be recorded. */
  static final Object UNFOLLOWED = new Object();

  private static final int MAX_OPEN = 100_000;

  /** Null when the item is read at the method that defers a call. */
  final @Nullable Value item;

  final List<Tap> taps = new ArrayList<>();

  private final TimeProbe probe;
  private final ConcurrentHashMap<ItemKey, OpenCall> byItem = new ConcurrentHashMap<>();

  OpenCalls(TimeProbe probe, Section rule, List<Section> endings) {
    this.probe = probe;
    if (rule.has("deferred_by")) {
      item = null;
      taps.add(new DeferringTap(probe, this, rule.section("deferred_by")));
    } else {
      item = itemOf(probe, rule);
    }
    if (endings.isEmpty()) {
      throw rule.key("until").fault("until is empty; give it the method that ends a call");
    }
    for (Section ending : endings) {
      taps.add(new EndingTap(probe, this, ending));
    }
  }

  static Value itemOf(TimeProbe probe, Section section) {
    return probe.rule().paths().early(section.scalar("item"));
  }

  /** With no item, such as a callback that is null, the call ends when its method does. */
  void open(Call call, @Nullable Object itsItem) {
    if (itsItem == null || call.continuation() != null) {
      return;
    }
    call.continueAs(UNFOLLOWED);
    if (byItem.size() >= MAX_OPEN) {
      probe.health().dropped("calls not timed: over " + MAX_OPEN + " open");
      return;
    }
    OpenCall open = new OpenCall(probe, new ItemKey(itsItem));
    if (byItem.putIfAbsent(open.item, open) == null) {
      call.continueAs(open);
    } else {
      probe.health().dropped("calls not timed: another open call has the same item");
    }
  }

  boolean isEmpty() {
    return byItem.isEmpty();
  }

  /** Removes and returns the item's open call, so that only one thread can end it. */
  @Nullable OpenCall take(@Nullable Object itsItem) {
    return itsItem == null ? null : byItem.remove(new ItemKey(itsItem));
  }

  /** Removes an open call. Returns false if a method of {@code until} has already taken it. */
  boolean withdraw(OpenCall open) {
    return byItem.remove(open.item, open);
  }

  Collection<OpenCall> all() {
    return byItem.values();
  }

  void forgetAbandoned() {
    for (OpenCall open : all()) {
      if (open.item.get() == null && withdraw(open)) {
        probe.health().dropped("calls not timed: the host let go of the item without ending it");
      }
    }
  }

  /** Equal to another for the same living object. It runs none of that object's code. */
  static final class ItemKey extends WeakReference<Object> {
    private final int hash;

    ItemKey(Object item) {
      super(item);
      hash = System.identityHashCode(item);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object item = get();
      return other == this
          || (item != null && other instanceof ItemKey && ((ItemKey) other).get() == item);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
