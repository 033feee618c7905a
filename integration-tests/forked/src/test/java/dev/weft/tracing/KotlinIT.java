package dev.weft.tracing;

import static dev.weft.testing.Jvm.jvm;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Histogram;
import dev.weft.testing.Scratch;
import dev.weft.testing.Telemetry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every shape in which Kotlin's compiler writes a {@code suspend} function. */
@Tag("libraries")
class KotlinIT {
  private static final String HOST =
      """
      import kotlinx.coroutines.*

      open class Shop {
        suspend fun twice(): String { delay(20); delay(20); note(); return "ok" }
        suspend fun passesOn() = twice()
        suspend fun elsewhere() = withContext(Dispatchers.IO) { Thread.sleep(40); "ok" }
        open suspend fun overridable(a: Long, b: Int, c: Int, d: Int): String { delay(40); return "ok" }
        suspend fun recurses(n: Int): String { if (n > 0) recurses(n - 1) else delay(40); return "ok" }
        suspend fun neverWaits() = "ok"
        suspend fun races(): String { withContext(Dispatchers.IO) {}; yield(); return "ok" }
        suspend fun racesAtTail() = withContext(Dispatchers.IO) { "ok" }
        suspend fun fails() { delay(40); error("no") }
        suspend fun failsAtTail() = fails()
        suspend fun isCancelled(): Unit = awaitCancellation()
        fun note() {}
      }

      fun main() = runBlocking(Dispatchers.Default) {
        val shop = Shop()
        repeat(10) {
          shop.passesOn()
          shop.elsewhere()
          shop.overridable(1, 2, 3, 4)
          shop.recurses(1)
          shop.neverWaits()
          runCatching { shop.failsAtTail() }
          launch(start = CoroutineStart.UNDISPATCHED) { shop.isCancelled() }.cancelAndJoin()
        }
        List(10) { launch { repeat(200) { shop.races(); shop.racesAtTail() } } }.joinAll()
      }
      """;

  private static final String RULES =
      """
      rules:
        - trace: Shop#*
          name: shop
          async: true
          sample: {"*races*": 0}
          attributes: {method: method, answer: result}
          details: {a: arg0 | null, b: arg1 | null, c: arg2 | null}
      """;

  @Test
  void eachCallCountsOnceWithItsWholeDurationAndItsOutcome() throws IOException {
    Path[] kotlin =
        Stream.of(TestClassPath.jars())
            .filter(jar -> jar.getFileName().toString().matches("kotlin-stdlib.*|kotlinx-.*"))
            .toArray(Path[]::new);
    Telemetry seen =
        jvm("HostKt").withClassPath(compile(kotlin)).withClassPath(kotlin).withRules(RULES).run();
    Histogram calls = seen.histogram("shop.duration");

    for (String method : List.of("twice", "passesOn", "elsewhere", "overridable", "recurses")) {
      Histogram own = calls.where("method", method).where("answer", "ok");
      assertThat(own.count()).as(method).isEqualTo(method.equals("recurses") ? 20 : 10);
      assertThat(own.min()).as(method).isGreaterThan(0.039);
    }
    for (String method : List.of("fails", "failsAtTail")) {
      assertThat(
              calls
                  .where("method", method)
                  .where("error.type", IllegalStateException.class.getName())
                  .count())
          .isEqualTo(10);
    }
    assertThat(calls.where("method", "isCancelled").values("error.type"))
        .containsExactly("kotlinx.coroutines.JobCancellationException");
    assertThat(calls.where("method", "neverWaits").count()).isEqualTo(10);
    assertThat(calls.where("method", "races").where("answer", "ok").count()).isEqualTo(2000);
    assertThat(calls.where("method", "racesAtTail").where("answer", "ok").count()).isEqualTo(2000);
    assertThat(seen.spans().named("Shop.note"))
        .hasSize(10)
        .allMatch(note -> seen.spans().parentOf(note).name().equals("Shop.twice"));
  }

  private static Path compile(Path[] libraries) throws IOException {
    Path classes = Scratch.folder();
    jvm("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler")
        .withClassPath(TestClassPath.jars())
        .withArguments("-no-stdlib", "-no-reflect", "-nowarn", "-d", classes, "-cp")
        .withArguments(
            Stream.of(libraries).map(Path::toString).collect(joining(File.pathSeparator)))
        .withArguments(Files.writeString(Scratch.folder().resolve("Host.kt"), HOST))
        .runToExit()
        .succeeded();
    return classes;
  }
}
