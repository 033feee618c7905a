package dev.weft.cli.recording;

import dev.weft.api.Attributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A process that wrote files. A recording has one object for each, so they compare by identity. */
public final class Jvm {
  private final String service;
  private final String host;
  private final String pid;
  private long firstHeard = Long.MAX_VALUE;
  private long lastHeard;
  private long lastSpan;
  private long cutAfter;

  Jvm(Attributes resource) {
    service = Objects.toString(resource.get("service.name"), "unknown service");
    host = Objects.toString(resource.get("host.name"), "an unknown host");
    pid = Objects.toString(resource.get("process.pid"), "?");
  }

  static String idOf(Attributes resource) {
    return Objects.toString(resource.get("service.instance.id"), resource.toString());
  }

  void heard(Entry entry) {
    firstHeard = Math.min(firstHeard, entry.time);
    lastHeard = Math.max(lastHeard, entry.time);
    if (entry instanceof SpanEntry) {
      lastSpan = Math.max(lastSpan, entry.time);
    }
  }

  void spansCutAfter(long time) {
    cutAfter = Math.max(cutAfter, time);
  }

  /** Whether its spans end in a line that was cut, so that there may have been later ones. */
  public boolean hasCutSpans() {
    // Spans are written as they end, but those of one line are not quite in order.
    return cutAfter > 0 && lastSpan - cutAfter < TimeUnit.SECONDS.toNanos(1);
  }

  /** When the last of its spans ended. */
  public long lastSpan() {
    return lastSpan;
  }

  public String service() {
    return service;
  }

  public String host() {
    return host;
  }

  public String pid() {
    return pid;
  }

  public long firstHeard() {
    return firstHeard;
  }

  /** The time of the newest entry read so far, which is "now" for whatever has not ended. */
  public long lastHeard() {
    return lastHeard;
  }

  @Override
  public String toString() {
    return service + " on " + host + " (pid " + pid + ")";
  }
}
