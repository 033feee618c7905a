package dev.weft.core.probe;

import dev.weft.core.path.Condition;
import dev.weft.core.rules.Rule;

/** A rule's {@code reset}: methods at whose start the host has dropped all that the rule knew. */
final class ResetTap extends Tap {
  ResetTap(Probe probe) {
    super(probe, "reset", Rule.selectors(probe.rule().section(), "reset"), Condition.always());
  }

  @Override
  public Site newSite(WovenMethod method) {
    return new Site(this, method) {
      @Override
      protected boolean enter(Call call) {
        probe.reset(probe.clock().nanoTime());
        return false;
      }
    };
  }
}
