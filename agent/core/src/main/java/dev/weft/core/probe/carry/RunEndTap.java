package dev.weft.core.probe.carry;

import dev.weft.core.path.Condition;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.CarriedSpan;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;

/** A rule's {@code ends_at}: the thread is done with its task, and leaves that task's trace. */
final class RunEndTap extends Tap {
  RunEndTap(CarryProbe probe, Section rule) {
    super(probe, "ends_at", Rule.selectors(rule, "ends_at"), Condition.always());
  }

  @Override
  public Site newSite(WovenMethod method) {
    return new Site(this, method) {
      @Override
      protected boolean enter(Call call) {
        CarriedSpan.set(null);
        return false;
      }
    };
  }
}
