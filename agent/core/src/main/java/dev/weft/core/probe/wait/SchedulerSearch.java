package dev.weft.core.probe.wait;

import dev.weft.core.path.Condition;
import dev.weft.core.path.StaticField;
import dev.weft.core.probe.Services;
import dev.weft.core.probe.SubjectTap;
import dev.weft.core.rules.Rule;
import dev.weft.core.support.WeftThread;
import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/**
 * A rule's {@code existing}: finds, once, a scheduler that is already there. One that has no nodes,
 * or that hangs, makes no call by which it could be met.
 */
final class SchedulerSearch implements Runnable {
  private final SchedulerPaths paths;
  private final SubjectTap tap;
  private final StaticField field;
  private final Fact via;
  private final Condition condition;
  private @Nullable Class<?> owner;

  SchedulerSearch(Rule rule, SchedulerPaths paths, SubjectTap tap) {
    this.paths = paths;
    this.tap = tap;
    FactSheet sheet = new FactSheet(rule, "existing");
    field = sheet.staticField("field");
    via = sheet.required("via");
    condition = sheet.clauses();
  }

  /** A host that has not even loaded the field's class has nothing to find. */
  void start(Services services) {
    owner = services.loadedHostClass(field.className());
    if (owner != null && tap.subject() == null) {
      new WeftThread("search", this).start();
    }
  }

  @Override
  public void run() {
    try {
      Object start = owner == null ? null : field.read(owner);
      if (start != null) {
        FactReader in = paths.reader(start);
        for (Object found : in.each(via, start)) {
          if (in.holds(condition, found)) {
            tap.offer(found);
          }
        }
      }
    } catch (ReflectiveOperationException | ConcurrentModificationException e) {
      tap.probe().health().dropped("searches not made: existing cannot be read");
    }
  }
}
