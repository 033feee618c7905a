package dev.weft.prometheus;

import static dev.weft.testing.Jvm.jvm;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.weft.pitfalls.hosts.Daemon;
import dev.weft.testing.Alone;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One host with 10,000 series, whose page is larger than its heap, meets clients of every sort. */
@Alone
@InSuite(Suite.CI)
class PrometheusPortIT {
  private static final int SERIES = 10_000;

  private static Fork host;
  private static int port;
  private static int idleThreads;

  private final List<Socket> clients = new ArrayList<>();

  @BeforeAll
  static void start() {
    String rules =
        """
        receivers: [{type: prometheus, port: 0}]
        rules: [{time: '**.Work#call', attributes: {number: arg0}, limit: 20000}]
        """;
    host =
        jvm(Daemon.class)
            .withFlags("-Xmx48m", "-XX:+ExitOnOutOfMemoryError")
            .withRules(rules)
            .start();
    port = Http.portOf(host);
    host.ask("call " + SERIES);
    idleThreads = threads();
  }

  @AfterEach
  void hostIsUnharmed() throws IOException {
    assertThat(threads()).isLessThanOrEqualTo(idleThreads + 2);
    assertThat(host.messages()).hasSize(1);
    for (Socket client : clients) {
      client.close();
    }
  }

  @AfterAll
  static void stop() {
    host.close();
  }

  @Test
  void slowSendersNeitherTakeThreadsNorKeepAScraperOut() throws Exception {
    for (int i = 0; i < 300; i++) {
      send("GET /metrics HTTP/1.1\r\nHost:");
    }

    assertThat(seriesScraped()).isEqualTo(SERIES);
    assertThat(clients).allSatisfy(client -> assertThat(answerTo(client)).isEmpty());
  }

  @Test
  void clientsThatNeverReadAreDroppedAndTheOverflowRefused() throws Exception {
    // Until both writers are taken, the queue that is filled next could still get shorter.
    for (int i = 0; i < 2; i++) {
      Socket answered = send("GET /metrics HTTP/1.1\r\n\r\n");
      Fork.patiently().until(() -> answered.getInputStream().available() > 0);
    }
    for (int i = 0; i < 16; i++) {
      send("GET /metrics HTTP/1.1\r\n\r\n");
    }
    assertThat(answerTo(send("GET /metrics HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 503");

    // The two that are being answered stay, and hold both writers until Weft gives up on them.
    for (Socket waiting : clients.subList(2, clients.size())) {
      waiting.close();
    }
    Fork.patiently().ignoreExceptions().until(() -> seriesScraped() == SERIES);
  }

  @Test
  void endlessRequestIsCutOff() throws Exception {
    assertThat(answerTo(send("GET /" + "x".repeat(9000)))).startsWith("HTTP/1.1 431");

    Socket flood = send("GET /metrics HTTP/1.1\r\nCookie: ");
    byte[] megabyte = "x".repeat(1 << 20).getBytes(ISO_8859_1);
    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 1000; i++) {
                flood.getOutputStream().write(megabyte);
              }
            });
  }

  @Test
  void malformedRequestsAreRefusedWithoutAWord() throws Exception {
    Random random = new Random(1);
    for (int i = 0; i < 100; i++) {
      byte[] noise = new byte[random.nextInt(2000)];
      random.nextBytes(noise);
      assertThat(answerTo(send(new String(noise, ISO_8859_1) + "\r\n\r\n")))
          .startsWith("HTTP/1.1 400");
    }
    assertThat(answerTo(send("HEAD /metrics HTTP/1.1\r\n\r\n"))).startsWith("HTTP/1.1 200");
  }

  private Socket send(String text) throws IOException {
    Socket client = new Socket();
    clients.add(client);
    client.setSoTimeout((int) Fork.PATIENCE.toMillis());
    client.setReceiveBufferSize(4096);
    client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    client.getOutputStream().write(text.getBytes(ISO_8859_1));
    return client;
  }

  /** All that arrives before Weft hangs up. */
  private static String answerTo(Socket client) throws IOException {
    try {
      return new String(client.getInputStream().readAllBytes(), ISO_8859_1);
    } catch (SocketException reset) {
      return "";
    }
  }

  private static long seriesScraped() throws IOException, InterruptedException {
    try (Stream<String> lines = Http.get(port, "/metrics", BodyHandlers.ofLines())) {
      return lines.filter(line -> line.startsWith("method_duration_seconds_count{")).count();
    }
  }

  private static int threads() {
    return Integer.parseInt(host.ask("threads"));
  }
}
