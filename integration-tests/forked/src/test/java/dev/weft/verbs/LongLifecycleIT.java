package dev.weft.verbs;

import static dev.weft.testing.Fork.patiently;
import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.LogEntry;
import dev.weft.testing.Logs;
import dev.weft.testing.Span;
import dev.weft.testing.Spans;
import dev.weft.testing.Telemetry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Entities that outlast a rule's text, an attach, or their host's own memory of them. */
class LongLifecycleIT {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String RULES =
      """
      interval: 100ms
      rules:
        - lifecycle: "**$Order#enter"
          name: order
          id: this.id
          state: this.state
          parent: {shop: "'main'"}
          started: this.created
          resumed: QUEUED
          end: [DONE]
          failed: [{this.outcome: "{lost,broken}"}]
          phases: {QUEUED: {waiting: in the queue}, "PACK*": {delegated: packing}}
          reset: "**$Shop#standBy"
          attributes: {buyer: this.buyer}
          intervals:
            queue.delay: {from: QUEUED, to: PACKING}
          notes:
            - {method: "**$Order#explain", id: this.id, text: arg0}
            - method: "**$Order#fetched"
              id: this.id
              first_of: [this.parts]
              where: {"arg0[this]": "false"}
              text: "fetching {this}"
      """;

  static final class Order {
    final String id;
    final String buyer = "bob";
    final String city = "Oslo";
    final List<String> parts = new ArrayList<>(List.of("lid", "box", "tape"));
    final long created;
    String state = "NEW";
    String outcome = "sent";

    Order(String id, long created) {
      this.id = id;
      this.created = created;
    }

    void enter(String next) {
      state = next;
    }

    void explain(String reason) {}

    void fetched(Map<String, Boolean> isHere) {}
  }

  /**
   * Each line of stdin is a command, an order's id, and a word. An id with "old" is an hour old.
   */
  static final class Shop {
    static final Shop INSTANCE = new Shop();

    final Map<String, Order> orders = new ConcurrentHashMap<>();

    public static void main(String[] arguments) throws IOException {
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] words = (line + " - -").split(" ", -1);
        INSTANCE.obey(words[0], words[1], words[2]);
        System.out.println("done");
      }
    }

    void obey(String command, String id, String word) {
      switch (command) {
        case "enter" -> order(id).enter(word);
        case "outcome" -> order(id).outcome = word;
        case "fetch" -> order(id).fetched(Map.of("lid", true, "box", false, "tape", false));
        case "chatter" -> {
          for (int i = 1; i <= 100; i++) {
            order(id).explain("reason " + i);
          }
        }
        case "standby" -> standBy();
        default -> {}
      }
    }

    Order order(String id) {
      long age = id.startsWith("old") ? HOUR.toMillis() : 0;
      return orders.computeIfAbsent(id, key -> new Order(id, System.currentTimeMillis() - age));
    }

    void standBy() {
      orders.clear();
    }
  }

  @Test
  void spansSayTheirParentPhaseAndEnd() {
    Spans spans =
        run("enter a QUEUED", "enter a PACKING", "fetch a", "outcome a lost", "enter a DONE")
            .spans();

    assertThat(spans.named("PACKING").single().links())
        .extracting(link -> link.spanId())
        .containsExactly(spans.named("PACKING").single().parentId());
    assertThat(spans.named("QUEUED").single().links()).isEmpty();
    assertThat(spans.values("weft.lifecycle.parent.rule")).containsExactly("shop");
    assertThat(spans.where("weft.lifecycle.parent.id", "main")).hasSameSizeAs(spans);
    assertThat(spans.named("NEW").single().attributes())
        .containsEntry("weft.lifecycle.next_phase", "in the queue")
        .containsEntry("weft.lifecycle.next_waiting", true)
        .doesNotContainKeys("weft.lifecycle.phase", "weft.lifecycle.start_time");
    assertThat(spans.where("weft.lifecycle.waiting", true).names()).containsExactly("QUEUED");
    Span packing = spans.where("weft.lifecycle.phase", "packing").single();
    assertThat(notesOf(packing)).containsExactly("fetching box");
    Span order = spans.where("weft.lifecycle.end", "finished").single();
    assertThat(order.failed()).isTrue();
    assertThat(order.attribute("error.type")).isEqualTo("lost");
  }

  @Test
  void openStateSaysSoWithTheNewestOfItsNotes() {
    try (Fork shop = jvm(Shop.class).withRules(RULES).start()) {
      tell(shop, "enter a QUEUED", "chatter a");
      Telemetry waiting =
          shop.awaitTelemetry(
              seen ->
                  !seen.logs()
                          .named("weft.open")
                          .where("weft.lifecycle.note", "reason 100")
                          .isEmpty()
                      && seen.logs().stream().anyMatch(note -> note.body().equals("reason 100")));
      tell(shop, "enter a DONE");
      Spans spans = shop.finish().telemetry().spans();

      assertThat(waiting.logs().named("weft.open").get(0).attributes())
          .containsEntry("weft.lifecycle.phase", "in the queue")
          .containsEntry("weft.lifecycle.parent.id", "main")
          .containsEntry("buyer", "bob");
      assertThat(waiting.logs().named("weft.note")).hasSizeLessThan(40);
      Span queued = spans.named("QUEUED").single();
      assertThat(notesOf(queued)).hasSize(32).startsWith("reason 69").endsWith("reason 100");
      assertThat(queued.attribute("weft.lifecycle.notes_dropped")).isEqualTo("68");
      assertThat(spans.named("order a").single().failed()).isFalse();
    }
  }

  @Test
  void editKeepsWhatIsWaitingEvenIfItNoLongerMatches() {
    try (Fork shop = jvm(Shop.class).withRules(RULES).start()) {
      tell(shop, "enter a QUEUED", "enter b QUEUED");
      shop.rewriteRules(
          RULES.replace(
              "attributes: {buyer: this.buyer}",
              """
              attributes: {city: this.city, buyer: this.buyer}
                  stuck: 1ms
                  unless: {this.id: [b, c]}\
              """));
      Logs stuck =
          shop.awaitTelemetry(seen -> seen.logs().named("weft.stuck").size() == 2)
              .logs()
              .named("weft.stuck");
      tell(shop, "enter a PACKING", "enter b PACKING", "enter b DONE", "enter c QUEUED");
      Telemetry seen = shop.finish().telemetry();

      assertThat(stuck.values("buyer")).containsExactly("bob");
      assertThat(seen.histogram("order.queue.delay").where("city", "Oslo").count()).isEqualTo(2);
      assertThat(seen.spans().named("QUEUED").without("weft.lifecycle.start_unknown")).hasSize(2);
      assertThat(seen.spans().values("weft.lifecycle.end")).containsExactly("finished");
      assertThat(seen.gauge("order.state.current").count()).isEqualTo(1);
    }
  }

  @Test
  void editThatChangesWhatAnEntityIsEndsThemAsFlushed() {
    try (Fork shop = jvm(Shop.class).withRules(RULES).start()) {
      tell(shop, "enter a QUEUED");
      shop.rewriteRules(RULES.replace("\n    id: this.id", "\n    id: this.buyer"));
      Telemetry seen = shop.awaitTelemetry(sofar -> !sofar.spans().named("order a").isEmpty());

      assertThat(seen.spans().where("weft.lifecycle.end", "flushed").names())
          .containsExactly("QUEUED", "order a");
    }
  }

  @Test
  void resetAbandonsAllAndAnEntityThatComesBackIsCountedFromItsStoredStart() {
    try (Fork shop = jvm(Shop.class).withRules(RULES).start()) {
      tell(shop, "enter old QUEUED", "enter gone QUEUED", "standby");
      tell(shop, "enter old QUEUED", "enter old PACKING", "enter old QUEUED", "enter old PACKING");
      tell(shop, "enter old DONE");
      shop.awaitTelemetry(
          seen -> seen.spans().where("weft.lifecycle.end", "abandoned").size() == 4);
      Telemetry seen = shop.finish().telemetry();

      assertThat(seen.gauge("order.state.current").count()).isZero();
      assertThat(seen.histogram("order.queue.delay").count()).isEqualTo(2);
      assertThat(hours(seen.histogram("order.queue.delay").sum())).isEqualTo(1);
      Spans lives = seen.spans().named("order old");
      Span whole = lives.where("weft.lifecycle.end", "finished").single();
      Span part = lives.where("weft.lifecycle.end", "abandoned").single();
      assertThat(whole.duration()).isGreaterThanOrEqualTo(HOUR.minusSeconds(1));
      assertThat(part.isChildOf(whole)).isTrue();
      assertThat(seen.spans().where(span -> span.duration().toMinutes() > 30)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"field: dev.weft.verbs.LongLifecycleIT$Shop#INSTANCE", "method: \"**$Shop#obey\""})
  void attachFindsWhatIsAlreadyWaiting(String start) throws IOException {
    try (Fork shop = jvm(Shop.class).start()) {
      tell(shop, "enter old QUEUED", "enter packed PACKING", "enter over DONE");
      Path rules =
          Files.writeString(
              shop.folder().resolve("late.yaml"),
              RULES
                  + """
                      stuck: {QUEUED: 30m, PACKING: 30m}
                      existing: {%s, via: this.orders}
                  receivers: [{type: file, dir: '%s'}]
                  """
                      .formatted(start, shop.output()));
      weft("attach", shop.pid(), rules).succeeded();
      if (start.startsWith("method")) {
        tell(shop, "idle");
      }
      patiently().until(() -> shop.telemetry().logs().named("weft.open").size() >= 2);
      Telemetry found = shop.awaitTelemetry(seen -> seen.gauge("order.state.current").count() == 2);
      tell(shop, "enter old PACKING", "enter packed DONE");
      Telemetry seen = shop.finish().telemetry();

      LogEntry stuck = found.logs().named("weft.stuck").single();
      assertThat(stuck.body().toString()).startsWith("old has been in QUEUED for ");
      assertThat(hours(found.gauge("order.state.oldest").value())).isEqualTo(1);
      assertThat(hours(seen.histogram("order.queue.delay").sum())).isEqualTo(1);
      assertThat(seen.histogram("order.state.duration").values("state")).containsExactly("QUEUED");
    }
  }

  private static Telemetry run(String... commands) {
    try (Fork shop = jvm(Shop.class).withRules(RULES).start()) {
      tell(shop, commands);
      return shop.finish().telemetry();
    }
  }

  private static void tell(Fork shop, String... commands) {
    for (String command : commands) {
      shop.ask(command);
    }
  }

  private static List<Object> notesOf(Span state) {
    return state.events().stream().map(note -> note.attributes().get("text")).toList();
  }

  private static long hours(double seconds) {
    return Math.round(seconds / 3600);
  }
}
