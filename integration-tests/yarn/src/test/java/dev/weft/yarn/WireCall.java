package dev.weft.yarn;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Calls that are written byte by byte, so that their names and traceparent can be any text. */
final class WireCall {
  static final String PROTOCOL = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB";
  private static final byte[] PREAMBLE = {'h', 'r', 'p', 'c', 9, 0, 0};
  private static final int TRACEPARENT_FIELD = 24_301;
  private static final int CONTEXT_CALL_ID = 5; // -3, zigzag encoded

  private WireCall() {}

  static void send(int port, String user, String traceparent) {
    send(
        port,
        user,
        List.of(Map.of(1, "getClusterMetrics", 2, PROTOCOL, 3, 1, TRACEPARENT_FIELD, traceparent)));
  }

  /** Makes calls with no traceparent, each named as in {@code protocol/method}. */
  static void flood(int port, String user, Stream<String> names) {
    send(
        port,
        user,
        names
            .map(name -> name.split("/", 2))
            .map(name -> Map.<Integer, Object>of(1, name[1], 2, name[0], 3, 1))
            .toList());
  }

  private static void send(int port, String user, List<Map<Integer, Object>> headers) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout((int) Wait.DEADLINE.toMillis());
      socket.setTcpNoDelay(true);
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      out.write(PREAMBLE);
      writeFrame(
          out,
          rpcHeader(CONTEXT_CALL_ID),
          message(Map.of(2, message(Map.of(1, user)), 3, PROTOCOL)));
      DataInputStream in = new DataInputStream(socket.getInputStream());
      for (Map<Integer, Object> header : headers) {
        writeFrame(out, rpcHeader(0), message(header), message(Map.of()));
        in.skipNBytes(in.readInt());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The fields are the kind (protobuf), the operation (final packet), call id and client id. */
  private static UnknownFieldSet rpcHeader(int callId) {
    return message(Map.of(1, 2, 2, 0, 3, callId, 4, "sixteen-bytes-id"));
  }

  private static void writeFrame(DataOutputStream out, UnknownFieldSet... messages)
      throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    for (UnknownFieldSet message : messages) {
      message.writeDelimitedTo(frame);
    }
    out.writeInt(frame.size());
    frame.writeTo(out);
  }

  private static UnknownFieldSet message(Map<Integer, Object> fields) {
    UnknownFieldSet.Builder message = UnknownFieldSet.newBuilder();
    fields.forEach((number, value) -> message.addField(number, field(value).build()));
    return message.build();
  }

  private static Field.Builder field(Object value) {
    if (value instanceof Integer number) {
      return Field.newBuilder().addVarint(number);
    }
    return Field.newBuilder()
        .addLengthDelimited(
            value instanceof UnknownFieldSet nested
                ? nested.toByteString()
                : ByteString.copyFromUtf8(value.toString()));
  }
}
