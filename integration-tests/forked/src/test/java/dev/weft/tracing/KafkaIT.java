package dev.weft.tracing;

import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.Javac;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The pack {@code kafka} and the carrier for its headers, with a real broker in the host's JVM. */
@Tag("libraries")
class KafkaIT {
  private static final String RULES =
      """
      include: [kafka]
      rules:
        - {trace: Host#handle, name: handle, span: handle, kind: server, carrier: arg0.headers}
        - {time: "org.apache.kafka.clients.producer.KafkaProducer#send(*, *)", name: returned}
      """;

  private static final String HOST =
      """
      import java.net.*;
      import java.nio.file.*;
      import java.time.Duration;
      import java.util.*;
      import org.apache.kafka.clients.admin.*;
      import org.apache.kafka.clients.consumer.*;
      import org.apache.kafka.clients.producer.*;
      import org.apache.kafka.common.*;
      import org.apache.kafka.common.serialization.*;

      public class Host {
        static void handle(ConsumerRecord<String, String> record) {}

        static String freeAddress() throws Exception {
          try (var socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            return "127.0.0.1:" + socket.getLocalPort();
          }
        }

        static String startBroker() throws Exception {
          String broker = freeAddress();
          String controller = freeAddress();
          Files.write(Path.of("broker.properties"), List.of(
              "process.roles=broker,controller", "node.id=1", "log.dirs=log",
              "listeners=PLAINTEXT://" + broker + ",CONTROLLER://" + controller,
              "controller.listener.names=CONTROLLER", "controller.quorum.voters=1@" + controller,
              "log.cleaner.enable=false", "message.max.bytes=10000"));
          kafka.tools.StorageTool.execute(
              new String[] {"format", "-c", "broker.properties", "-t", "d2VmdHdlZnR3ZWZ0d2VmdA"}, System.err);
          var settings = org.apache.kafka.common.utils.Utils.loadProps("broker.properties");
          new kafka.server.KafkaRaftServer(
              kafka.server.KafkaConfig.fromProps(settings), org.apache.kafka.common.utils.Time.SYSTEM).startup();
          return broker;
        }

        public static void main(String[] arguments) throws Exception {
          Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", startBroker()));
          try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(new NewTopic("orders", 1, (short) 1))).all().get();
          }
          settings.putAll(Map.of("linger.ms", 20, "max.request.size", 100_000));
          try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.partitionsFor("orders");
            long own = 0;
            for (int i = 0; i < 30; i++) {
              long start = System.nanoTime();
              producer.send(new ProducerRecord<>("orders", "alone")).get();
              own += System.nanoTime() - start;
            }
            System.out.println("own " + own / 1e9);
            Callback shared = (metadata, error) -> {};
            for (int i = 0; i < 20; i++) producer.send(new ProducerRecord<>("orders", "batched"), shared);
            producer.flush();
            producer.send(new ProducerRecord<>("orders", "x".repeat(50_000)));
            producer.send(new ProducerRecord<>("orders", "x".repeat(200_000)));
          }
          try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(new TopicPartition("orders", 0)));
            consumer.seekToBeginning(consumer.assignment());
            for (int handled = 0; handled < 50; ) {
              for (var record : consumer.poll(Duration.ofSeconds(1))) { handle(record); handled++; }
            }
          }
          System.exit(0);
        }
      }
      """;

  @Test
  void sendLastsUntilItsAcknowledgementAndIsTheParentOfItsHandling() throws IOException {
    Path[] jars = TestClassPath.jars();
    Fork host =
        jvm("Host")
            .withClassPath(Javac.compile("-nowarn", HOST, jars))
            .withClassPath(jars)
            .withRules(RULES)
            .runToExit()
            .succeeded();
    Telemetry seen = host.telemetry();
    Histogram sends = seen.histogram("kafka.send.duration");
    Spans alone =
        seen.spans()
            .named("send orders")
            .without("error.type")
            .where(span -> (Long) span.attributes().get("messaging.kafka.offset") < 30);
    double recorded = alone.stream().mapToDouble(span -> span.duration().toNanos() / 1e9).sum();
    double own = Double.parseDouble(host.awaitStdout("own ").substring(4));
    System.out.printf(
        "30 sends: %.3f s by the host's clock, %.3f s recorded; the median return took %.5f s%n",
        own, recorded, seen.histogram("returned.duration").quantile(0.5));

    assertThat(sends.without("error.type").count()).isEqualTo(50);
    assertThat(alone).hasSize(30);
    assertThat(recorded).isBetween(30 * 0.019, own);
    assertThat(
            sends
                .where("error.type", "org.apache.kafka.common.errors.RecordTooLargeException")
                .count())
        .as("one refused by the producer, and one by the broker")
        .isEqualTo(2);
    assertThat(seen.spans().named("handle"))
        .hasSize(50)
        .allMatch(span -> seen.spans().parentOf(span).name().equals("send orders"));
    assertThat(seen.counter("weft.rule.dropped").count()).isZero();
  }
}
