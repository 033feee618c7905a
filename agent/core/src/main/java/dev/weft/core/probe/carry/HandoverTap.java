package dev.weft.core.probe.carry;

import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.CarriedSpan;
import dev.weft.core.probe.Handovers;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Where a task is handed over or made: notes the sampled span that this happens in. */
final class HandoverTap extends Tap {
  private final Handovers handovers;
  private final CarryProbe probe;
  private final Value item;

  HandoverTap(CarryProbe probe) {
    super(
        probe,
        probe.rule().verb(),
        probe.rule().selectors(),
        probe.rule().paths().condition(probe.rule().section()));
    this.probe = probe;
    handovers = probe.handovers;
    item = probe.rule().paths().value(probe.rule().section().scalar("item"));
    readOnEntry(Collections.singleton(item));
  }

  @Override
  public Site newSite(WovenMethod method) {
    boolean makesTask = method.isConstructor() || item.needsOutcome();
    return new Site(this, method) {
      @Override
      protected boolean enterQuickly(@Nullable Object self) {
        return (makesTask || handovers.isEmpty()) && !CarriedSpan.isThreadSampled();
      }

      @Override
      protected boolean enter(Call call) {
        if (!makesTask) {
          handOver(call);
        }
        return makesTask;
      }

      @Override
      protected void exit(Call call, long endNanos) {
        handOver(call);
      }
    };
  }

  private void handOver(Call call) {
    Object task = item.object(call);
    Call span = call.enclosingSpan();
    if (task == null) {
      return;
    } else if (span == null || !span.isSampled()) {
      // What an earlier trace left on the same object must not pass to this run.
      handovers.forget(task);
    } else if (probe.toThreads && !(task instanceof Thread)) {
      probe.health().dropped("tasks that lost their trace: with no \"to\", item must be a Thread");
    } else if (condition().holds(call)) {
      probe.countCall();
      handovers.put(task, span.context(), call.site());
    } else {
      handovers.forget(task);
    }
  }
}
