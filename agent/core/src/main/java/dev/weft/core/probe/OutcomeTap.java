package dev.weft.core.probe;

import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;

/** A tap on a section's {@code method} that acts when a call ends, if its condition held. */
public abstract class OutcomeTap extends Tap {
  protected OutcomeTap(Probe probe, String role, Section section) {
    super(probe, role, Rule.selectors(section, "method"), probe.rule().paths().condition(section));
  }

  protected abstract void ended(Call call);

  @Override
  protected final boolean entersOnlyOnCondition() {
    return true;
  }

  @Override
  public final Site newSite(WovenMethod method) {
    return new Site(this, method) {
      @Override
      protected boolean enter(Call call) {
        return condition().holds(call);
      }

      @Override
      protected void exit(Call call, long endNanos) {
        ended(call);
      }
    };
  }
}
