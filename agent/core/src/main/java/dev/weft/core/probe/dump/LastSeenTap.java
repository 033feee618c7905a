package dev.weft.core.probe.dump;

import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.OutcomeTap;
import dev.weft.core.probe.Probe;
import dev.weft.core.rules.Section;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Remembers a value that passes through a method, for a dump of a host that does not keep it. */
final class LastSeenTap extends OutcomeTap {
  private final Value value;
  private volatile @Nullable Object lastSeen;

  LastSeenTap(Probe probe, Section section) {
    super(probe, "values", section);
    value = probe.rule().paths().value(section.scalar("value"));
    readOnExit(Collections.singleton(value));
  }

  @Nullable Object lastSeen() {
    return lastSeen;
  }

  void forget() {
    lastSeen = null;
  }

  @Override
  protected void ended(Call call) {
    Object seen = call.error() == null ? value.scalar(call) : null;
    if (seen != null) {
      lastSeen = seen;
    }
  }
}
