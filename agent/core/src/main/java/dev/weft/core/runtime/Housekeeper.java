package dev.weft.core.runtime;

import dev.weft.core.path.HotPaths;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.Watch;
import dev.weft.core.support.Clock;
import dev.weft.core.support.Ticker;

/** Gives each probe its tick. One that throws shows that in its status, and holds up no other. */
final class Housekeeper extends Ticker {
  private final ActiveRules active;
  private boolean classesInitialized;

  Housekeeper(ActiveRules active) {
    super("housekeeping");
    this.active = active;
  }

  @Override
  protected void tick() {
    Clock.resynchronize();
    Watch.forgetEndedThreads();
    tickProbes();
    if (!classesInitialized) {
      classesInitialized = true;
      StaticInitializers.runAll();
    }
  }

  void tickProbes() {
    boolean anyPathIsHot = HotPaths.takeNews();
    for (Probe probe : active.probes()) {
      try {
        probe.tick(System.nanoTime());
        if (anyPathIsHot) {
          probe.compileHotPaths();
        }
      } catch (Throwable e) {
        probe.health().failedInBackground(e);
      }
    }
  }
}
