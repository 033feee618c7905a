package dev.weft.core.probe.trace;

import dev.weft.api.Attributes;
import dev.weft.api.Span;
import dev.weft.api.SpanContext;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.Tap;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes {@code traceparent} from a client's call to a server's. Each rule has its own. */
public interface Carrier {
  /** The values that its other methods read from the traced call. */
  List<Value> values();

  /** Other methods that it needs woven, where the header is written or read. */
  default List<Tap> taps() {
    return Collections.emptyList();
  }

  /** Called as a client's call starts, when it has become a span. */
  default void inject(Call call) {}

  /** Called as a server's call starts. Null when no sound header came with it. */
  @Nullable SpanContext extract(Call call);

  /** Describes the first failure to read or write the header, or returns null if there was none. */
  default @Nullable String fault() {
    return null;
  }

  /** Called as a server's call ends, when its span's name is settled. */
  default void served(Call call) {}

  /** Called as a call ends, if its span is exported. */
  default Attributes details(Call call) {
    return Attributes.EMPTY;
  }

  /** The carriers that a rule can ask for by name. */
  interface Catalog {
    /** Null when there is none of that name. The kind is client or server. */
    @Nullable Carrier create(String name, Probe probe, Span.Kind kind);
  }
}
