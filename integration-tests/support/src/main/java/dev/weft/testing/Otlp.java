package dev.weft.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Turns OTLP's values into Java's. */
public final class Otlp {
  private static final Pattern ID =
      Pattern.compile("(\"(?:traceId|spanId|parentSpanId)\" ?: ?\")([^\"]*)");

  private Otlp() {}

  /** Parses strictly. OTLP's JSON is protobuf's, except that ids are hex in place of base64. */
  public static Message parseJson(String line, Message type) {
    String standard = ID.matcher(line).replaceAll(id -> id.group(1) + base64(id.group(2)));
    Message.Builder builder = type.newBuilderForType();
    return Io.unchecked(
        () -> {
          JsonFormat.parser().merge(standard, builder);
          return builder.build();
        });
  }

  static Map<String, Object> map(List<KeyValue> pairs) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (KeyValue pair : pairs) {
      if (map.put(pair.getKey(), value(pair.getValue())) != null) {
        throw new AssertionError("OTLP forbids the repeated key " + pair.getKey());
      }
    }
    return map;
  }

  static Object value(AnyValue value) {
    return switch (value.getValueCase()) {
      case BOOL_VALUE -> value.getBoolValue();
      case INT_VALUE -> value.getIntValue();
      case DOUBLE_VALUE -> value.getDoubleValue();
      case ARRAY_VALUE -> value.getArrayValue().getValuesList().stream().map(Otlp::value).toList();
      case KVLIST_VALUE -> map(value.getKvlistValue().getValuesList());
      default -> value.getStringValue();
    };
  }

  static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }

  static Instant time(long epochNanos) {
    return Instant.EPOCH.plusNanos(epochNanos);
  }

  private static String base64(String hex) {
    return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
  }
}
