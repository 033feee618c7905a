package dev.weft.yarn.sim;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Holds every write lock and monitor of a scheduler, its queues, applications, requests and nodes,
 * and of their parts, as the worst of stuck schedulers would.
 */
final class LockHolder {
  private static final String SCHEDULING =
      "org.apache.hadoop.yarn.server.resourcemanager.scheduler.";

  private final List<Lock> locks = new ArrayList<>();
  private final List<Object> monitors = new ArrayList<>();
  private final CountDownLatch held = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);

  /** Returns once it has them all. */
  LockHolder(Object scheduler) throws IllegalAccessException, InterruptedException {
    collect(scheduler);
    // Monitors can only be held by nesting, one frame each.
    Thread holder = new Thread(null, this::hold, "lock holder", 1L << 30);
    holder.setDaemon(true);
    holder.start();
    held.await();
  }

  int count() {
    return locks.size() + monitors.size();
  }

  void release() {
    released.countDown();
  }

  private void collect(Object scheduler) throws IllegalAccessException {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> next = new ArrayDeque<>(Collections.singleton(scheduler));
    while (!next.isEmpty()) {
      Object each = next.remove();
      if (!seen.add(each)) {
        continue;
      }
      if (each instanceof ReentrantReadWriteLock.WriteLock) {
        locks.add((Lock) each);
      } else if (each instanceof Map) {
        addAll(((Map<?, ?>) each).values().toArray(), next);
      } else if (each instanceof Collection) {
        addAll(((Collection<?>) each).toArray(), next);
      } else if (isOfScheduler(each) && !(each instanceof Thread)) {
        monitors.add(each);
        addFields(each, next);
      }
    }
  }

  private static boolean isOfScheduler(Object each) {
    String name = each.getClass().getName();
    return name.startsWith(SCHEDULING)
        || name.matches(".*\\.(RMNodeImpl|RMAppAttemptImpl|RMContainerImpl|ResourceRequestPBImpl)");
  }

  private static void addFields(Object of, Deque<Object> next) throws IllegalAccessException {
    for (Class<?> type = of.getClass();
        type != null && type.getName().startsWith("org.apache.");
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        field.setAccessible(true);
        addAll(new Object[] {field.get(of)}, next);
      }
    }
  }

  private static void addAll(Object[] objects, Deque<Object> next) {
    Arrays.stream(objects).filter(Objects::nonNull).forEach(next::add);
  }

  /** Takes all the locks or none, so that it cannot deadlock with a thread that has one. */
  private void hold() {
    int taken = 0;
    while (taken < locks.size()) {
      if (locks.get(taken).tryLock()) {
        taken++;
      } else {
        locks.subList(0, taken).forEach(Lock::unlock);
        taken = 0;
        LockSupport.parkNanos(1_000_000);
      }
    }
    holdMonitorsFrom(0);
    locks.forEach(Lock::unlock);
  }

  private void holdMonitorsFrom(int index) {
    if (index < monitors.size()) {
      synchronized (monitors.get(index)) {
        holdMonitorsFrom(index + 1);
      }
      return;
    }
    held.countDown();
    try {
      released.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
