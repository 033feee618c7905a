package dev.weft.core.probe.time;

import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.Rule;
import dev.weft.core.rules.Section;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** A rule's {@code deferred_by}: keeps open the rule's innermost call on the same thread. */
final class DeferringTap extends Tap {
  private final OpenCalls calls;
  private final Value item;

  DeferringTap(TimeProbe probe, OpenCalls calls, Section section) {
    super(
        probe,
        "deferred_by",
        Rule.selectors(section, "method"),
        probe.rule().paths().condition(section));
    this.calls = calls;
    item = OpenCalls.itemOf(probe, section);
    readOnEntry(Collections.singleton(item));
  }

  @Override
  public Site newSite(WovenMethod method) {
    return new Site(this, method) {
      @Override
      protected boolean enter(Call call) {
        Call timed = condition().holds(call) ? timedCallAround(call) : null;
        if (timed != null) {
          calls.open(timed, item.object(call));
        }
        return false;
      }
    };
  }

  private @Nullable Call timedCallAround(Call call) {
    Call outer = call.outer();
    while (outer != null
        && !(outer.site() instanceof TimedSite && outer.site().tap().probe() == probe())) {
      outer = outer.outer();
    }
    return outer;
  }
}
