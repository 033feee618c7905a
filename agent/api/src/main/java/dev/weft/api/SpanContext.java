package dev.weft.api;

import org.jspecify.annotations.Nullable;

/** The identity of a span, as in W3C Trace Context. */
public final class SpanContext {
  private final long traceIdHigh;
  private final long traceIdLow;
  private final long spanId;
  private final boolean sampled;
  private final @Nullable String traceState;

  public SpanContext(long traceIdHigh, long traceIdLow, long spanId, boolean sampled) {
    this(traceIdHigh, traceIdLow, spanId, sampled, null);
  }

  public SpanContext(
      long traceIdHigh,
      long traceIdLow,
      long spanId,
      boolean sampled,
      @Nullable String traceState) {
    this.traceState = traceState;
    this.traceIdHigh = traceIdHigh;
    this.traceIdLow = traceIdLow;
    this.spanId = spanId;
    this.sampled = sampled;
  }

  public long traceIdHigh() {
    return traceIdHigh;
  }

  public long traceIdLow() {
    return traceIdLow;
  }

  public long spanId() {
    return spanId;
  }

  public boolean sampled() {
    return sampled;
  }

  /** The W3C {@code tracestate} that came with the trace, or null. */
  public @Nullable String traceState() {
    return traceState;
  }

  /** 32 hexadecimal digits. */
  public String traceIdHex() {
    return hex(traceIdHigh) + hex(traceIdLow);
  }

  public String spanIdHex() {
    return hex(spanId);
  }

  /** An id as 16 hexadecimal digits. */
  public static String hex(long id) {
    char[] digits = new char[16];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = Character.forDigit((int) (id >>> (60 - 4 * i)) & 0xf, 16);
    }
    return new String(digits);
  }
}
