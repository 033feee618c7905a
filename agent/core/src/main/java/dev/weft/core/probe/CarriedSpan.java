package dev.weft.core.probe;

import org.jspecify.annotations.Nullable;

/**
 * A sampled span that came from another thread with a task. It is the trace context of its thread
 * wherever no woven call is, so it needs no frame of its own.
 */
public final class CarriedSpan {
  private final Call span;
  private final Handovers source;

  CarriedSpan(Call span, Handovers source) {
    this.span = span;
    this.source = source;
  }

  /** Whether the current thread is in a sampled span, of its own or carried. */
  public static boolean isThreadSampled() {
    return HostThread.current().isInSampledSpan();
  }

  /** Sets what the current thread carries, until it is set again. */
  public static void set(@Nullable CarriedSpan carried) {
    HostThread.current().carried = carried;
  }

  public static boolean isThreadCarryingFrom(Handovers source) {
    CarriedSpan carried = HostThread.current().carried;
    return carried != null && carried.source == source;
  }

  /**
   * Takes the inside of a call out of the trace that it is in, and into this one or none. Returns
   * what to {@link #set} as the call ends.
   */
  public static @Nullable CarriedSpan setWithin(Call call, @Nullable CarriedSpan carried) {
    CarriedSpan outer = call.thread.carried;
    if (call.position != HostThread.NONE) {
      call.thread.carried = carried;
      call.thread.context = HostThread.NONE;
    }
    return outer;
  }

  @Nullable Call span() {
    return source.isClosed() ? null : span;
  }
}
