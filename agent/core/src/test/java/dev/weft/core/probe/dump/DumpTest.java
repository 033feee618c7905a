package dev.weft.core.probe.dump;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.FakeHost;
import dev.weft.testing.Fork;
import dev.weft.testing.LogEntry;
import dev.weft.testing.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class DumpTest {
  private static Telemetry seen;

  static final class Node {
    final String name;
    final List<Node> children = new ArrayList<>();

    Node(String name, int leaves) {
      this.name = name;
      for (int i = 0; i < leaves; i++) {
        children.add(new Node("leaf" + i, 0));
      }
    }

    synchronized int getSize() {
      return children.size();
    }

    void touch(String note) {}
  }

  static final class Host {
    static final List<Node> roots =
        List.of(
            new Node("wide", 5000),
            new Node("huge", 20_000),
            new Node("cyclic", 1),
            new Node("locked", 2));
    static final CountDownLatch locked = new CountDownLatch(1);
    static final CompletableFuture<Void> released = new CompletableFuture<>();

    static void run() throws InterruptedException {
      roots.get(2).children.add(roots.get(2));
      roots.forEach(root -> root.touch("touched " + root.name));
      new Thread(() -> hang(roots.get(3).children.get(1))).start();
      locked.await();
    }

    static void hang(Node held) {
      synchronized (held) {
        locked.countDown();
        released.join();
      }
    }

    static void release() {
      released.complete(null);
    }
  }

  @BeforeAll
  static void run() {
    String rules =
        """
        rules:
          - {time: "**$Host#hang", name: hang, stuck: 10ms}
          - &dump
            dump: "**$Node#touch"
            name: wide
            if: {this.name: wide}
            when: hang
            deadline: 1m
            blocks:
              - title: {Leaf: {this.name: leaf*}, Parent: {}}
                children: this.children
                values: {Name: this.name, Size: this.size}
              - title: Summary
                values:
                  Last: {method: "**$Node#touch", value: arg0}
          - {<<: *dump, name: huge, if: {this.name: huge}}
          - {<<: *dump, name: cyclic, if: {this.name: cyclic}, when: [], every: 1s}
          - {<<: *dump, name: locked, if: {this.name: locked}, deadline: 2s}
        """;
    try (FakeHost host = new FakeHost(Host.class, rules)) {
      host.call("run").pass(Duration.ofSeconds(1));
      Fork.patiently().until(() -> host.tick().telemetry().logs().named("weft.dump").size() == 3);
      Fork.patiently().until(DumpTest::aWalkIsBlocked);
      seen = host.pass(Duration.ofSeconds(2)).telemetry();
      host.call("release");
    }
  }

  private static boolean aWalkIsBlocked() {
    return Thread.getAllStackTraces().entrySet().stream()
        .anyMatch(
            thread ->
                thread.getKey().getState() == Thread.State.BLOCKED
                    && thread.getValue()[0].getMethodName().equals("getSize"));
  }

  @Test
  void fiveThousandQueuesFit() {
    assertThat(body("wide").get("incomplete")).isNull();
    assertThat(blocks("wide"))
        .hasSize(5002)
        .startsWith(
            Map.of("title", "Parent", "depth", 0L, "values", Map.of("Name", "wide", "Size", 5000L)),
            Map.of("title", "Leaf", "depth", 1L, "values", Map.of("Name", "leaf0", "Size", 0L)))
        .endsWith(
            Map.of("title", "Summary", "depth", 0L, "values", Map.of("Last", "touched locked")));
  }

  @Test
  void dumpSaysWhyItWasTaken() {
    assertThat(dump("wide").attribute("weft.dump.reason")).startsWith("hang reported");
    assertThat(dump("cyclic").attribute("weft.dump.reason")).isEqualTo("timer");
  }

  @Test
  void hugeTreesAndCyclesAreCut() {
    assertThat(blocks("huge")).hasSize(8000);
    assertThat(body("huge").get("incomplete")).asString().contains("8000 blocks");
    assertThat(blocks("cyclic")).hasSize(3);
    assertThat(body("cyclic").get("incomplete")).asString().contains("cycle");
  }

  @Test
  void blockedDumpReturnsWhatItHasAndNamesTheGetter() {
    assertThat(blocks("locked"))
        .hasSize(3)
        .endsWith(Map.of("title", "Leaf", "depth", 1L, "values", Map.of("Name", "leaf1")));
    assertThat(body("locked").get("incomplete"))
        .asString()
        .contains("blocked in this.size", "$Node");
  }

  private static LogEntry dump(String rule) {
    return seen.logs().named("weft.dump").where("weft.rule", rule).get(0);
  }

  private static Map<?, ?> body(String rule) {
    return (Map<?, ?>) dump(rule).body();
  }

  private static List<Object> blocks(String rule) {
    return new ArrayList<>((List<?>) body(rule).get("blocks"));
  }
}
