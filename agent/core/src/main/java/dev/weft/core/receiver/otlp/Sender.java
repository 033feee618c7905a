package dev.weft.core.receiver.otlp;

import dev.weft.api.DeliveryException;
import dev.weft.api.ReceiverContext;
import dev.weft.core.export.Secrets;
import dev.weft.core.support.Durations;
import dev.weft.core.support.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLException;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/**
 * Sends one signal's requests, one at a time. The exporter's own senders are not used, because they
 * hide {@code Retry-After}, {@code RetryInfo} and partial success, and keep threads of their own.
 */
final class Sender implements AutoCloseable {
  /** A collector takes 4 MiB over gRPC unless it is told otherwise. */
  private static final int LARGEST_REQUEST = 4_000_000;

  private static final int SMALLEST_LIMIT = 32 * 1024;

  private final Route route;
  private final ReceiverContext context;
  private final Transport transport;

  private @Nullable Connection connection;
  private int limit = LARGEST_REQUEST;

  Sender(Route route, ReceiverContext context) {
    this.route = route;
    this.context = context;
    transport = route.grpc ? new GrpcTransport() : new HttpTransport(route);
  }

  /**
   * The bytes that a request should stay under. It falls when the collector finds one too large.
   */
  int limit() {
    return limit;
  }

  void send(byte[] message) throws DeliveryException {
    Verdict verdict =
        message.length > LARGEST_REQUEST
            ? Verdict.refused(
                "takes requests of 4 MB, and one item has " + message.length + " bytes")
            : attempt(message);
    if (verdict.tooLarge) {
      limit = Math.max(SMALLEST_LIMIT, Math.min(limit, message.length / 2));
    }
    if (verdict.problem.isEmpty()) {
      return;
    }
    String problem = route.shown() + " " + Secrets.hide(verdict.problem, route.secrets());
    if (verdict.retryAfter != null) {
      throw DeliveryException.retry(problem, verdict.retryAfter);
    }
    if (verdict.rejected > 0) {
      throw DeliveryException.rejected(problem, verdict.rejected);
    }
    context.warn(problem);
  }

  private Verdict attempt(byte[] message) {
    try {
      if (connection == null) {
        connection = new Connection(route);
      }
      return transport.judge(connection.exchange(request(message)));
    } catch (IOException e) {
      // The next attempt starts afresh, and reads the certificates again.
      close();
      return Verdict.retry(explain(e), Duration.ZERO);
    } catch (OutOfMemoryError e) {
      // The client may have been left half-way through a change of its state.
      close();
      throw e;
    }
  }

  private Request request(byte[] message) throws IOException {
    Request.Builder request = new Request.Builder().url(route.url());
    Object version = context.resource().get("telemetry.distro.version");
    request.header("User-Agent", version == null ? "weft" : "weft/" + version);
    route.headers.forEach(request::header);
    transport.wrap(request, route.gzip ? gzip(message) : message, route.gzip);
    return request.build();
  }

  private static byte[] gzip(byte[] message) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(message);
    }
    return packed.toByteArray();
  }

  private String explain(IOException failure) {
    String said = failure.getMessage() == null ? failure.toString() : failure.getMessage();
    // Hidden before it is cut, since half a secret would not be recognised.
    String detail = Text.cut(Secrets.hide(said, route.secrets()), 160);
    if (failure instanceof Tls.UnusableFile) {
      return "needs TLS, but " + failure.getMessage();
    }
    if (failure instanceof UnknownHostException) {
      return "has a host name that does not resolve";
    }
    if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
      return "cannot be connected to; is the collector running there?";
    }
    if (failure instanceof SocketTimeoutException) {
      return "did not answer within " + Durations.format(route.timeoutNanos / 1e9);
    }
    if (failure.getCause() instanceof CertificateException) {
      return "has a certificate that is not trusted ("
          + detail
          + "); set certificate to its issuer's";
    }
    String tlsHint =
        route.endpoint.isSecure()
            ? "if it wants a client certificate, set client_certificate and client_key"
            : "if it wants TLS, write https://";
    return failure instanceof SSLException
        ? "failed in TLS (" + detail + "); if that port has no TLS, write http://; " + tlsHint
        : "broke off (" + detail + "); " + transport.mismatchHint() + "; " + tlsHint;
  }

  @Override
  public void close() {
    Connection old = connection;
    connection = null;
    if (old != null) {
      old.close();
    }
  }
}
