package dev.weft.core.probe;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls that are running now, for rules with {@code stuck}. It reads other threads'
 * frames without stopping them, and keeps a reading only if the call was still the same afterwards.
 */
public final class Watch {
  private static final int MAX_THREADS = 20_000;
  private static final ConcurrentMap<HostThread, WeakReference<Thread>> THREADS =
      new ConcurrentHashMap<>();

  private Watch() {}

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

  public static List<RunningCall> callsAt(Tap tap) {
    List<RunningCall> running = new ArrayList<>();
    for (Map.Entry<HostThread, WeakReference<Thread>> entry : THREADS.entrySet()) {
      // Most are idle, and it is dear to ask each for every rule whether it is alive.
      Thread thread = entry.getKey().depth == 0 ? null : entry.getValue().get();
      if (thread == null || !thread.isAlive()) {
        continue;
      }
      @Nullable Call[] calls = entry.getKey().calls;
      for (int i = 0; i < Math.min(calls.length, entry.getKey().depth); i++) {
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
}
