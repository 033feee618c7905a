package dev.weft.core.probe.time;

import dev.weft.api.Attributes;
import dev.weft.core.metrics.Descriptor;
import dev.weft.core.metrics.Gauge;
import dev.weft.core.metrics.Instrument;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Timer;
import dev.weft.core.path.Fields;
import dev.weft.core.path.Value;
import dev.weft.core.probe.EntryValues;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.RunningCall;
import dev.weft.core.probe.Services;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.Watch;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;
import dev.weft.core.support.Names;
import dev.weft.core.support.Ticker;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code time} rule. A {@code trace} rule is one too, with spans of its own. */
public class TimeProbe extends Probe {
  private static final int MAX_STACKS_PER_TICK = 20;

  protected final Fields attributes;
  final Fields details;
  final @Nullable Value error;
  final EntryValues atEntry;

  /** Null without {@code until}. */
  final @Nullable OpenCalls openCalls;

  final boolean outermost;
  final long slowNanos;
  final Instrument<Timer> durations;

  /** Whether a call may come through a proxy that is woven too. */
  volatile boolean hasProxies;

  /** Its methods, if a slow call of one can adopt the slow calls inside it. */
  final TimedFrames frames = new TimedFrames();

  private volatile @Nullable Long lastSlowAt;
  private final long stuckNanos;
  private final Instrument<Gauge> oldest;
  private final TimedTap tap;
  private final List<Tap> taps = new ArrayList<>();

  public TimeProbe(Rule rule, Services services) {
    super(rule, services);
    Section section = rule.section();
    List<Section> endings = section.sections("until");
    attributes = EndingTap.withTheirAttributes(rule.paths().fields(section, "attributes"), endings);
    details = rule.paths().fields(section, "details");
    error = rule.paths().optional(section, "error");
    atEntry = new EntryValues(section, attributes, details);
    outermost = section.flag("outermost");
    slowNanos = slowNanos(section);
    stuckNanos = stuckNanos(section);
    durations =
        instrument(
            Descriptor.timer("duration", "How long calls took."),
            attributes.names(),
            Names.FUNCTION,
            Names.ERROR_TYPE);
    oldest =
        instrument(
            Descriptor.gauge("oldest", "s", "The age of the oldest call that is still running."),
            Collections.emptyList());
    openCalls = section.has("until") ? new OpenCalls(this, section, endings) : null;
    tap = new TimedTap();
    taps.add(tap);
    if (openCalls != null) {
      taps.addAll(openCalls.taps);
    }
  }

  @Override
  public List<Tap> taps() {
    return taps;
  }

  /**
   * As of the last reading, but at least one for each series. A count of its own would cost every
   * call an atomic add.
   */
  @Override
  public long calls() {
    return Math.max(durations.samples(), durations.size());
  }

  @Override
  public void start() {
    if (hasSlow()) {
      SlowCalls.OF_JVM.probes.add(this);
    }
  }

  @Override
  public void exiting() {
    if (hasSlow()) {
      SlowCalls.OF_JVM.leave(this);
    }
  }

  @Override
  public void close() {
    exiting();
    super.close();
  }

  @Override
  public long tickNanos() {
    long toSeeSlowCalls = Math.max(Ticker.PERIOD_NANOS, slowNanos);
    return Math.min(tickNanosToCatch(stuckNanos), tap.hasSites ? toSeeSlowCalls : Long.MAX_VALUE);
  }

  @Override
  public void tick(long now) {
    // Each stack stops the JVM for a moment, so a crowd of stuck calls is spread over some ticks.
    int reported = 0;
    for (RunningCall call : runningCalls()) {
      if (call.isNewlyStuck(now) && reported++ < MAX_STACKS_PER_TICK) {
        call.reportStuck(now, Attributes.EMPTY);
      }
    }
    if (openCalls != null) {
      openCalls.forgetAbandoned();
    }
    for (OpenCall call : watchedOpenCalls()) {
      if (reported < MAX_STACKS_PER_TICK && call.reportIfOlder(stuckNanos, now)) {
        reported++;
      }
    }
  }

  @Override
  public void setGauges(long now) {
    if (stuckNanos != 0 && tap.hasSites) {
      Gauge gauge = oldest.series(new Key());
      gauge.raiseTo(0);
      for (RunningCall call : runningCalls()) {
        gauge.raiseTo((double) call.ageNanos(now) / 1e9);
      }
      for (OpenCall call : watchedOpenCalls()) {
        gauge.raiseTo((double) call.ageNanos(now) / 1e9);
      }
    }
  }

  protected boolean startsTraces() {
    return false;
  }

  protected Site newSite(Tap at, WovenMethod method) {
    return new TimedSite(this, at, method);
  }

  /** Declares what a subclass reads beyond the keys of {@code time}. */
  protected final void alsoRead(List<@Nullable Value> onEntry, List<Value> onExit) {
    tap.alsoRead(onEntry, onExit);
  }

  private boolean hasSlow() {
    return slowNanos != Long.MAX_VALUE;
  }

  /** Whether its calls can be seen while they run. */
  boolean isWatched() {
    return stuckNanos != 0;
  }

  void slowAt(long now) {
    lastSlowAt = now;
  }

  boolean wasSlowSince(long nanoTime) {
    Long last = lastSlowAt;
    return last != null && last - nanoTime > 0;
  }

  List<RunningCall> runningCalls() {
    return stuckNanos == 0 || !tap.hasSites ? Collections.emptyList() : Watch.callsAt(tap);
  }

  private Collection<OpenCall> watchedOpenCalls() {
    return stuckNanos == 0 || openCalls == null ? Collections.emptyList() : openCalls.all();
  }

  private final class TimedTap extends Tap {
    volatile boolean hasSites;

    TimedTap() {
      super(
          TimeProbe.this,
          rule().verb(),
          rule().selectors(),
          rule().paths().condition(rule().section()));
      readOnEntry(atEntry.values());
      readOnEntry(Collections.singleton(openCalls == null ? null : openCalls.item));
      readOnExit(attributes.values());
      readOnExit(details.values());
      readOnExit(Collections.singleton(error));
    }

    void alsoRead(List<@Nullable Value> onEntry, List<Value> onExit) {
      readOnEntry(onEntry);
      readOnExit(onExit);
    }

    @Override
    public Site newSite(WovenMethod method) {
      hasSites = true;
      if (method.isProxy()) {
        hasProxies = true;
      }
      if (hasSlow() && !startsTraces()) {
        frames.add(method);
      }
      return TimeProbe.this.newSite(this, method);
    }

    @Override
    public boolean isStopwatch() {
      return !startsTraces()
          && !outermost
          && stuckNanos == 0
          && condition().isAlways()
          && atEntry.isEmpty()
          && openCalls == null;
    }

    @Override
    protected long stuckNanos() {
      return stuckNanos;
    }
  }
}
