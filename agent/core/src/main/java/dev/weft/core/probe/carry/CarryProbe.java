package dev.weft.core.probe.carry;

import dev.weft.core.probe.Handovers;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.Services;
import dev.weft.core.probe.Tap;
import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;
import java.util.ArrayList;
import java.util.List;

/** A {@code carry} rule. Tasks are never wrapped, so queues and handlers see the host's own. */
public final class CarryProbe extends Probe {
  final Handovers handovers = new Handovers(health());

  /** Without {@code to}, the task is a thread. */
  final boolean toThreads;

  private final List<Tap> taps = new ArrayList<>();

  public CarryProbe(Rule rule, Services services) {
    super(rule, services);
    Section section = rule.section();
    taps.add(new HandoverTap(this));
    toThreads = !section.has("to");
    if (section.has("ends_at") || section.has("repeats")) {
      section.require("to");
    }
    if (!toThreads) {
      taps.add(new RunTap(this, section));
    }
    if (section.has("ends_at")) {
      taps.add(new RunEndTap(this, section));
    }
  }

  @Override
  public List<Tap> taps() {
    return taps;
  }

  @Override
  public void start() {
    if (toThreads) {
      handovers.offerToThreads();
    }
  }

  @Override
  public long tickNanos() {
    return SLOWEST_TICK_NANOS / 4;
  }

  @Override
  public void tick(long now) {
    handovers.forgetCollected();
  }

  @Override
  public void close() {
    handovers.close();
    super.close();
  }
}
