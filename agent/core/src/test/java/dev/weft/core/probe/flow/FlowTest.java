package dev.weft.core.probe.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Fork;
import dev.weft.testing.Numbers;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class FlowTest {
  private static Telemetry clogged;
  private static Telemetry seen;

  record Event(String type) {}

  static final class Bus {
    final Queue<Event> queue = new ArrayDeque<>();
    final String name;
    Bus next;

    Bus(String name) {
      this.name = name;
    }

    void post(Event event) {
      if (event.type().equals("REFUSED")) {
        throw new IllegalStateException();
      } else if (!event.type().equals("DROPPED")) {
        queue.add(event);
      }
    }

    void dispatch(Event event) {
      if (next != null && event.type().equals("FORWARDED")) {
        next.post(event);
      } else if (event.type().equals("ROUTED")) {
        new Machine().take(new Event("OTHER"), "bystander");
        new Machine().take(event, "machine");
      }
    }

    void drain() {
      while (!queue.isEmpty()) {
        dispatch(queue.remove());
      }
    }
  }

  static final class Machine {
    void take(Event event, String name) {}
  }

  static final class Host {
    static final Bus bus = new Bus("first");

    static void clog() {
      bus.next = new Bus("second");
      Event twice = new Event("TWICE");
      for (Event event : new Event[] {twice, twice, new Event("FORWARDED"), new Event("ROUTED")}) {
        bus.post(event);
      }
      for (int i = 0; i < 20_000; i++) {
        bus.post(new Event("BUSY"));
      }
      request(bus);
      try {
        bus.post(new Event("REFUSED"));
      } catch (IllegalStateException expected) {
        bus.dispatch(new Event("DIRECT"));
      }
    }

    static void drain() throws InterruptedException {
      bus.drain();
      Thread.sleep(40);
      bus.next.drain();
      bus.post(new Event("DROPPED"));
    }

    static void request(Bus bus) {
      bus.post(new Event("TRACED"));
    }
  }

  @BeforeAll
  static void run() {
    String rules =
        """
        rules:
          - {trace: "**$Host#request", span: request}
          - flow: "**$Bus#post"
            name: bus
            item: arg0
            attributes: {event.type: arg0.type, dispatcher: this.name}
            to: {method: "**$Bus#dispatch", attributes: {handler: this.name}}
            destination: {method: "**$Machine#take", attributes: {handler: arg1}}
            stuck: 200ms
        """;
    try (FakeHost host = new FakeHost(Host.class, rules)) {
      clogged = host.call("clog").pass(Duration.ofSeconds(2)).telemetry();
      host.call("drain");
      seen =
          Fork.patiently()
              .until(
                  () -> {
                    System.gc();
                    return host.telemetry();
                  },
                  now -> now.gauge("bus.backlog").count() == 0);
    }
  }

  @Test
  void clogIsNamedByEventTypeAndSenderWhileItLasts() {
    assertThat(clogged.gauge("bus.backlog").where("event.type", "BUSY").count()).isEqualTo(20_000);
    assertThat(clogged.gauge("bus.oldest").where("event.type", "BUSY").value()).isEqualTo(2);
    assertThat(
            clogged
                .logs()
                .named("weft.stuck")
                .where("event.type", "TWICE")
                .get(0)
                .attribute("sender"))
        .isEqualTo("FlowTest");
  }

  @Test
  void totalsAreExactAndEstimatedSendersAreMarked() {
    Numbers busy = seen.counter("bus.sent").where("event.type", "BUSY").where("sender", "FlowTest");

    assertThat(busy.count()).isEqualTo(20_000);
    assertThat(busy.without("sender.estimated").count()).isBetween(100L, 1000L);
    assertThat(seen.histogram("bus.wait").where("event.type", "BUSY").count()).isEqualTo(20_000);
  }

  @Test
  void itemPostedTwiceWaitsTwice() {
    assertThat(seen.histogram("bus.wait").where("event.type", "TWICE").count()).isEqualTo(2);
  }

  @Test
  void itemThatCrossesTwoQueuesIsMarkedAtTheFirst() {
    var hops = seen.histogram("bus.wait").where("event.type", "FORWARDED");

    assertThat(hops.where("forwarded", true).values("dispatcher")).containsExactly("first");
    assertThat(hops.without("forwarded").values("dispatcher")).containsExactly("second");
    assertThat(hops.where("dispatcher", "first").sum()).isEqualTo(2);
    assertThat(hops.where("dispatcher", "second").sum()).isEqualTo(0.04);
  }

  @Test
  void destinationIsWhoeverTookThatVeryItem() {
    assertThat(seen.histogram("bus.duration").where("event.type", "ROUTED").values("handler"))
        .containsExactly("machine");
  }

  @Test
  void itemsThatAreRefusedDroppedOrNeverPostedLeaveNoBacklog() {
    assertThat(seen.counter("bus.sent").values("event.type"))
        .contains("DROPPED")
        .doesNotContain("REFUSED");
    assertThat(seen.histogram("bus.duration").without("event.type").count()).isEqualTo(1);
    assertThat(seen.histogram("bus.wait").without("event.type")).isEmpty();
    assertThat(seen.gauge("bus.backlog").count()).isZero();
  }

  @Test
  void handlingJoinsTheTraceOfTheSender() {
    Span handling = seen.spans().ofKind("consumer").single();

    assertThat(handling.name()).isEqualTo("TRACED");
    assertThat(seen.spans().parentOf(handling).name()).isEqualTo("request");
  }
}
