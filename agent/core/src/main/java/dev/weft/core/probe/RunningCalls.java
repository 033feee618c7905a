package dev.weft.core.probe;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls that are running now, for rules with {@code stuck}. It reads other threads'
 * frames without stopping them, and keeps a reading only if the call was still the same afterwards.
 */
public final class RunningCalls {
  private static final int MAX_THREADS = 20_000;
  private static final ConcurrentMap<HostThread, WeakReference<Thread>> THREADS =
      new ConcurrentHashMap<>();

  /** Rules that look in the same round share one pass over the threads, most of which are idle. */
  private static final long PASS_VALID_NANOS = 2_000_000;

  private static List<HostThread> busy = Collections.emptyList();
  private static long passedAt;

  private RunningCalls() {}

  static void add(Call call) {
    if (call.thread.watched) {
      return;
    }
    if (THREADS.size() >= MAX_THREADS) {
      call.site.probe.health().dropped("calls not watched: over " + MAX_THREADS + " threads");
      return;
    }
    THREADS.put(call.thread, new WeakReference<>(Thread.currentThread()));
    call.thread.watched = true;
  }

  public static void forgetEndedThreads() {
    for (Map.Entry<HostThread, WeakReference<Thread>> entry : THREADS.entrySet()) {
      Thread thread = entry.getValue().get();
      if (thread == null || !thread.isAlive()) {
        THREADS.remove(entry.getKey());
      }
    }
  }

  public static List<RunningCall> callsAt(Tap tap, long now) {
    List<RunningCall> running = new ArrayList<>();
    for (HostThread host : busyThreads(now)) {
      WeakReference<Thread> known = THREADS.get(host);
      Thread thread = known == null ? null : known.get();
      if (thread == null || !thread.isAlive()) {
        continue;
      }
      @Nullable Call[] calls = host.calls;
      for (int i = 0; i < Math.min(calls.length, host.depth); i++) {
        Call call = calls[i];
        long since = call == null ? 0 : call.watchedSince;
        if (call != null && since != 0 && call.site.tap == tap) {
          RunningCall reading = new RunningCall(call, since, thread);
          if (reading.isStillRunning()) {
            running.add(reading);
          }
        }
      }
    }
    return running;
  }

  private static synchronized List<HostThread> busyThreads(long now) {
    if (Math.abs(now - passedAt) >= PASS_VALID_NANOS) {
      List<HostThread> found = new ArrayList<>();
      for (HostThread host : THREADS.keySet()) {
        if (host.depth > 0) {
          found.add(host);
        }
      }
      busy = found;
      passedAt = now;
    }
    return busy;
  }
}
