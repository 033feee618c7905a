package dev.weft.core.probe;

import dev.weft.boot.Hook;
import dev.weft.core.metrics.Timer;
import org.jspecify.annotations.Nullable;

/**
 * Takes each call from the hook to its site. Nothing thrown in here reaches the host, and woven
 * methods that a site calls in turn are not measured.
 */
public final class Dispatcher extends Hook {
  private Dispatcher() {}

  public static void connect() {
    Dispatcher dispatcher = new Dispatcher();
    // Loads what a call needs before it is guarded, since loading may itself run woven JDK code.
    HostThread.current();
    Sites.get(0);
    Timer.rehearse();
    install(dispatcher);
  }

  @Override
  protected @Nullable Object onEnter(
      int id, @Nullable Object self, @Nullable Object a, @Nullable Object b, @Nullable Object c) {
    Site site = Sites.get(id);
    HostThread thread = site == null ? null : threadOf(site);
    if (site == null || thread == null || thread.inWeft) {
      return null;
    }
    thread.inWeft = true;
    Call call = null;
    boolean followed = false;
    try {
      if (site.readsOnEntry && site.enterQuickly(self)) {
        return null;
      }
      boolean metered = thread.isTimeToMeter();
      long meteredFrom = metered ? System.nanoTime() : 0;
      call = thread.push(site, metered);
      if (site.readsOnEntry) {
        call.hold(self, a, b, c);
      }
      followed = site.enter(call);
      if (followed) {
        call.start(System.nanoTime());
      }
      if (metered) {
        site.meter(meteredFrom);
      }
    } catch (Throwable e) {
      site.probe.health().broke(e);
    } finally {
      thread.inWeft = false;
      if (call != null && !followed) {
        thread.pop(call);
      }
    }
    return followed ? call : null;
  }

  @Override
  protected @Nullable Object onExit(
      Object token,
      @Nullable Object self,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object result,
      @Nullable Throwable error) {
    long now = System.nanoTime();
    Call call = (Call) token;
    Site site = call.site;
    HostThread thread = call.thread;
    thread.inWeft = true;
    try {
      Object returned = result;
      if (error != null
          || call.isSampled()
          || !site.exitQuickly(now - call.startNanos(), a, thread.writer)) {
        call.hold(self, a, b, c);
        call.holdOutcome(result, error);
        site.exit(call, now);
        returned = call.result();
      }
      if (call.metered) {
        site.meter(now);
      }
      return returned;
    } catch (Throwable e) {
      site.probe.health().broke(e);
      return result;
    } finally {
      thread.inWeft = false;
      thread.pop(call);
    }
  }

  @Override
  protected void onTimed(
      int id,
      long startNanos,
      @Nullable Object self,
      @Nullable Object a,
      @Nullable Object b,
      @Nullable Object c,
      @Nullable Object result,
      @Nullable Throwable error) {
    long endNanos = System.nanoTime();
    Site site = Sites.get(id);
    HostThread thread = site == null ? null : threadOf(site);
    // A start of zero is a clock read that overflowed the stack.
    if (site == null || thread == null || thread.inWeft || startNanos == 0) {
      return;
    }
    thread.inWeft = true;
    try {
      if (error != null
          || thread.isInSampledSpan()
          || !site.exitQuickly(endNanos - startNanos, a, thread.writer)) {
        Call call = thread.push(site, false);
        try {
          call.start(startNanos);
          call.hold(self, a, b, c);
          call.holdOutcome(result, error);
          site.enter(call);
          site.exit(call, endNanos);
        } finally {
          thread.pop(call);
        }
      }
      if (thread.isTimeToMeter()) {
        site.meter(endNanos);
      }
    } catch (Throwable e) {
      site.probe.health().broke(e);
    } finally {
      thread.inWeft = false;
    }
  }

  /** Null, with the call counted as lost, when there is no memory for a thread's first call. */
  private static @Nullable HostThread threadOf(Site site) {
    try {
      return HostThread.current();
    } catch (OutOfMemoryError e) {
      site.probe.health().broke(e);
      return null;
    }
  }
}
