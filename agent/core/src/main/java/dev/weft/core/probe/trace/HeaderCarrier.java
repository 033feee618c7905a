package dev.weft.core.probe.trace;

import dev.weft.api.SpanContext;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.RuleHealth;
import dev.weft.core.probe.TraceParent;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A carrier that is an object of the host's, such as a request or its headers. */
final class HeaderCarrier implements Carrier {
  private static final String PARENT = "traceparent";
  private static final String STATE = "tracestate";

  private final Value path;
  private final RuleHealth health;
  private volatile @Nullable String fault;

  HeaderCarrier(Value path, RuleHealth health) {
    this.path = path;
    this.health = health;
  }

  @Override
  public List<Value> values() {
    return Collections.singletonList(path);
  }

  @Override
  public void inject(Call call) {
    Object headers = path.object(call);
    if (headers == null) {
      return;
    }
    HeaderAccess access = HeaderAccess.of(headers);
    try {
      if (access.canWrite(headers)) {
        SpanContext span = call.context();
        access.write(headers, PARENT, TraceParent.format(span));
        access.write(headers, STATE, span.traceState());
      } else {
        health.dropped("traceparent not sent: the carrier is not a Map of text");
        blame(headers, HeaderAccess.CANNOT_WRITE);
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      health.dropped("traceparent not sent: the carrier refuses changes");
      blame(headers, "refuses changes, so no traceparent is sent");
    }
  }

  @Override
  public @Nullable SpanContext extract(Call call) {
    Object headers = path.object(call);
    if (headers == null) {
      return null;
    }
    HeaderAccess access = HeaderAccess.of(headers);
    try {
      if (access.canRead()) {
        List<String> parents = access.read(headers, PARENT);
        SpanContext caller = parents.isEmpty() ? null : TraceParent.parse(parents.get(0));
        return caller == null
            ? null
            : TraceParent.withState(caller, String.join(",", access.read(headers, STATE)));
      }
      blame(headers, HeaderAccess.CANNOT_READ);
    } catch (ReflectiveOperationException | RuntimeException e) {
      blame(headers, "throws when it is asked for a header, so each call starts a new trace");
    }
    health.dropped("traceparent not read: the carrier is not a Map of text");
    return null;
  }

  @Override
  public @Nullable String fault() {
    return fault;
  }

  private void blame(Object headers, String problem) {
    if (fault == null) {
      fault = "the carrier " + path + ", a " + headers.getClass().getTypeName() + ", " + problem;
    }
  }
}
