package dev.weft.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** A daemon of YARN or HDFS, and its web server. */
public final class Daemon {
  private final Supplier<Jvm> launcher;
  private final String webAddress;
  private final List<String> linesWhenReady;
  private Jvm jvm;

  Daemon(Supplier<Jvm> launcher, String webAddress, List<String> linesWhenReady) {
    this.launcher = launcher;
    this.webAddress = webAddress;
    this.linesWhenReady = linesWhenReady;
    jvm = launcher.get();
  }

  /** The current process; a restart makes a new one, with a log of its own. */
  public Jvm jvm() {
    return jvm;
  }

  public long pid() {
    return jvm.pid();
  }

  public String log() {
    return jvm.log();
  }

  /** Stops the daemon, and starts it again with the same ports, flags and stores. */
  public void restart() {
    jvm.stop();
    jvm = launcher.get();
    awaitReady();
  }

  void awaitReady() {
    linesWhenReady.forEach(jvm::awaitLog);
  }

  /** The attributes of the first bean in /jmx with this name or pattern; empty if there is none. */
  @SuppressWarnings("unchecked") // The servlet's JSON has this shape.
  public Map<String, Object> jmx(String bean) {
    Object found = json("/jmx?qry=" + URLEncoder.encode(bean, UTF_8)).get("beans");
    List<Map<String, Object>> beans = (List<Map<String, Object>>) Objects.requireNonNull(found);
    return beans.isEmpty() ? Map.of() : beans.get(0);
  }

  /** A REST resource, such as {@code /ws/v1/cluster/scheduler}, as maps and lists. */
  public Map<String, Object> json(String path) {
    try {
      return JSON.std.mapFrom(get(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String get(String path) {
    try {
      URLConnection connection =
          URI.create("http://" + webAddress + path).toURL().openConnection(Proxy.NO_PROXY);
      connection.setRequestProperty("Accept", "application/json");
      connection.setReadTimeout((int) Wait.DEADLINE.toMillis());
      try (InputStream body = connection.getInputStream()) {
        return new String(body.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
