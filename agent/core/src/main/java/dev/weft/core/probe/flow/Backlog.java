package dev.weft.core.probe.flow;

import com.blogspot.mydailyjava.weaklockfree.WeakConcurrentMap;
import dev.weft.core.probe.RuleHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The tickets of items that wait, by the item's identity.
 *
 * <p>A queue that keeps up holds a few items for a few microseconds, and those stay in a handful of
 * slots. The rest, and any that a {@link #tickets} finds still there, go to a map that holds them
 * weakly, so an item that the host drops takes its ticket with it. Past the bound, items go
 * unfollowed and are counted.
 */
final class Backlog {
  /** This many references fit in one cache line. */
  private static final int SLOTS = 12;

  private static final int MAX_TICKETS = 100_000;

  private final AtomicReferenceArray<@Nullable Posting> slots = new AtomicReferenceArray<>(SLOTS);
  private final WeakConcurrentMap<Object, Line> lines = new WeakConcurrentMap<>(false);

  /** About how many tickets are in the map. It is put right at each {@link #tickets}. */
  private final AtomicInteger inMap = new AtomicInteger();

  private final RuleHealth health;

  Backlog(RuleHealth health) {
    this.health = health;
  }

  /** Returns false, and counts the item as dropped, when the backlog is full. */
  boolean add(Posting posting) {
    // An item's tickets in the slots are always older than those in the map.
    if (inMap.get() <= 0 || !lines.containsKey(posting.item)) {
      for (int i = 0; i < SLOTS; i++) {
        if (slots.get(i) == null && slots.compareAndSet(i, null, posting)) {
          return true;
        }
      }
    }
    if (inMap.get() >= MAX_TICKETS) {
      health.dropped("items not followed: over " + MAX_TICKETS + " waiting");
      return false;
    }
    addToMap(posting);
    return true;
  }

  boolean contains(Object item) {
    return oldestSlotOf(item) != null || lines.containsKey(item);
  }

  /** Removes and returns the item's oldest ticket. */
  @Nullable Ticket take(Object item) {
    for (Posting oldest = oldestSlotOf(item); oldest != null; oldest = oldestSlotOf(item)) {
      if (vacate(oldest)) {
        return oldest.ticket;
      }
    }
    return remove(item, null);
  }

  /** Takes a posting back. Returns false when a handler has already taken its ticket. */
  boolean withdraw(Posting posting) {
    return vacate(posting) || remove(posting.item, posting.ticket) != null;
  }

  /** All tickets, once those of collected items are gone. It is for the agent's own threads. */
  synchronized List<Ticket> tickets() {
    moveSlotsToMap();
    lines.expungeStaleEntries();
    List<Ticket> all = new ArrayList<>();
    for (Map.Entry<Object, Line> entry : lines) {
      entry.getValue().copyTo(all);
    }
    inMap.set(all.size());
    return all;
  }

  void clear() {
    for (int i = 0; i < SLOTS; i++) {
      slots.set(i, null);
    }
    lines.clear();
  }

  private @Nullable Posting oldestSlotOf(Object item) {
    Posting oldest = null;
    for (int i = 0; i < SLOTS; i++) {
      Posting posting = slots.get(i);
      if (posting != null
          && posting.item == item
          && (oldest == null || Ticket.byAge(posting.ticket, oldest.ticket) < 0)) {
        oldest = posting;
      }
    }
    return oldest;
  }

  private boolean vacate(Posting posting) {
    for (int i = 0; i < SLOTS; i++) {
      if (slots.get(i) == posting) {
        return slots.compareAndSet(i, posting, null);
      }
    }
    return false;
  }

  /** Each ticket is in both places for a moment, so that a handler cannot miss it. */
  private void moveSlotsToMap() {
    for (int i = 0; i < SLOTS; i++) {
      Posting posting = slots.get(i);
      if (posting != null) {
        addToMap(posting);
        if (!vacate(posting)) {
          remove(posting.item, posting.ticket);
        }
      }
    }
  }

  private void addToMap(Posting posting) {
    inMap.incrementAndGet();
    while (true) {
      Line known = lines.putIfProbablyAbsent(posting.item, new Line(posting.ticket));
      if (known == null || known.append(posting.ticket)) {
        return;
      }
    }
  }

  private @Nullable Ticket remove(Object item, @Nullable Ticket wanted) {
    Line line = lines.getIfPresent(item);
    if (line == null) {
      return null;
    }
    synchronized (line) {
      Ticket removed = line.remove(wanted);
      if (removed != null) {
        inMap.decrementAndGet();
        if (line.first == null) {
          lines.remove(item);
        }
      }
      return removed;
    }
  }

  /**
   * The tickets of one item, oldest first: nearly always one. A line that has run empty is
   * finished. Its monitor is held for a few instructions, and never while host code runs.
   */
  private static final class Line {
    @Nullable Ticket first;
    @Nullable PriorityQueue<Ticket> rest;

    Line(Ticket first) {
      this.first = first;
    }

    synchronized boolean append(Ticket ticket) {
      Ticket oldest = first;
      if (oldest == null) {
        return false;
      }
      if (rest == null) {
        rest = new PriorityQueue<>(Ticket::byAge);
      }
      // One that comes from a slot is older than those that found the slots full.
      boolean isOlder = Ticket.byAge(ticket, oldest) < 0;
      rest.add(isOlder ? oldest : ticket);
      first = isOlder ? ticket : oldest;
      return true;
    }

    /** Removes the wanted ticket or, given null, the oldest. */
    synchronized @Nullable Ticket remove(@Nullable Ticket wanted) {
      Ticket oldest = first;
      if (wanted != null && wanted != oldest) {
        return rest != null && rest.remove(wanted) ? wanted : null;
      }
      first = rest == null ? null : rest.poll();
      return oldest;
    }

    synchronized void copyTo(List<Ticket> all) {
      if (first != null) {
        all.add(first);
      }
      if (rest != null) {
        all.addAll(rest);
      }
    }
  }
}
