package dev.weft.core.probe.wait.cause;

import java.util.Collections;
import java.util.List;

/** What preemption is doing for a request that finds no room. */
final class Preemption {
  private Preemption() {}

  static void describe(Demand demand, List<Integer> shortages, Blocker blocker) {
    Partition partition = demand.partition;
    if (partition.preemptionSetting.name.isEmpty()) {
      return;
    }
    QueueFacts queue = demand.queue;
    List<Integer> beyondShare =
        demand.calculator.shortages(demand.useIfGranted(queue), queue.guaranteed);
    boolean isOwed = Collections.disjoint(beyondShare, shortages);
    if (partition.preempts && partition.markedForPreemption > 0) {
      String marked = Wording.count(partition.markedForPreemption, "container");
      blocker.detail("Preemption is under way: it has marked " + marked + ".");
    } else if (partition.preempts) {
      blocker.detail(
          "Preemption is on, but has marked nothing"
              + (isOwed ? " yet." : ": this would take " + queue.name + " past its share."));
    } else if (isOwed) {
      String share = demand.wording.outOf(queue.used, queue.guaranteed, shortages);
      blocker
          .detail("Preemption is off, though " + queue.name + " has only " + share + ", its share.")
          .change(partition.preemptionSetting.orElse("false"));
    } else {
      blocker.detail("Preemption is off.");
    }
  }
}
