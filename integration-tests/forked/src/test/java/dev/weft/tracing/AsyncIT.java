package dev.weft.tracing;

import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.Jars;
import dev.weft.pitfalls.Javac;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Span;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Calls that last until their result completes. {@link KotlinIT} has the real compiler's code. */
class AsyncIT {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final String RULES =
      """
      interval: 1s
      rules:
        - trace: Host#{stage,guava,plain,machine,tail}
          name: call
          async: true
          span: arg0
          sample: {race: 0}
          attributes: {what: arg0, answer: result}
          failed: {result: "5??"}
          stuck: 50ms
        - {trace: Host#mark, name: mark, span: arg0}
        - {time: "Host#{stage,guava}", name: timed, async: true, if: {arg0: late}}
        - {time: "Host#{stage,machine}", name: unaware, if: {arg0: "{late,resumed}"}}
      """;

  /** The suspend functions are written as Kotlin's compiler writes them. */
  private static final String HOST =
      """
      import com.google.common.util.concurrent.SettableFuture;
      import java.io.IOException;
      import java.util.concurrent.*;
      import kotlin.ResultKt;
      import kotlin.coroutines.*;
      import kotlin.coroutines.intrinsics.IntrinsicsKt;
      import kotlin.coroutines.jvm.internal.ContinuationImpl;

      public class Host {
        static final CompletableFuture<String> NEVER = new CompletableFuture<>();
        static Continuation<Object> parked;

        static CompletionStage<String> stage(String what, CompletionStage<String> result) {
          if (result == null) throw new IllegalArgumentException();
          return result;
        }
        static SettableFuture<String> guava(String what) { return SettableFuture.create(); }
        static Future<String> plain(String what) { return new FutureTask<>(() -> ""); }
        static void mark(String what) {}

        static Object tail(String what, Continuation<Object> caller) {
          parked = caller;
          return IntrinsicsKt.getCOROUTINE_SUSPENDED();
        }

        static Object machine(String what, Continuation<Object> caller) {
          Machine state = caller instanceof Machine m && m.label < 0 ? m : new Machine(caller);
          state.label &= Integer.MAX_VALUE;
          ResultKt.throwOnFailure(state.result);
          if (state.label++ < 2) {
            parked = state;
            return IntrinsicsKt.getCOROUTINE_SUSPENDED();
          }
          mark("after resuming");
          return state.result;
        }

        static class Machine extends ContinuationImpl {
          int label;
          Object result;
          Machine(Continuation<Object> caller) { super(caller); }
          @Override protected Object invokeSuspend(Object outcome) {
            result = outcome;
            label |= Integer.MIN_VALUE;
            return machine(null, this);
          }
        }

        static class Caller extends ContinuationImpl {
          Caller() {
            super(new Continuation<>() {
              public CoroutineContext getContext() { return EmptyCoroutineContext.INSTANCE; }
              public void resumeWith(Object outcome) {}
            });
          }
          @Override protected Object invokeSuspend(Object outcome) {
            try { ResultKt.throwOnFailure(outcome); } catch (RuntimeException expected) {}
            return IntrinsicsKt.getCOROUTINE_SUSPENDED();
          }
        }

        static void resume(Object outcome) throws Exception {
          Thread.sleep(50);
          Thread other = new Thread(() -> parked.resumeWith(outcome));
          other.start();
          other.join();
        }

        public static void main(String[] arguments) throws Exception {
          var late = new CompletableFuture<String>();
          var failing = new CompletableFuture<String>();
          var cancelled = new CompletableFuture<String>();
          if (stage("late", late) != late) throw new AssertionError();
          stage("shared", late);
          late.thenRun(() -> mark("caller's stage"));
          stage("failing", failing.thenApply(String::trim).minimalCompletionStage());
          stage("cancelled", cancelled);
          stage("done", CompletableFuture.completedFuture("503"));
          stage("never", NEVER);
          stage("abandoned", new CompletableFuture<>());
          try { stage("thrown", null); } catch (IllegalArgumentException expected) {}
          plain("plain");
          var listenable = guava("guava");
          var broken = guava("broken guava");
          Thread.sleep(100);
          late.complete("ok");
          failing.completeExceptionally(new IOException());
          cancelled.cancel(true);
          Thread.currentThread().interrupt();
          listenable.set("ok");
          if (!Thread.interrupted()) throw new AssertionError();
          broken.setException(new IOException());

          machine("resumed", new Caller());
          resume("first");
          resume("second");
          machine("broken machine", new Caller());
          resume(ResultKt.createFailure(new IllegalStateException()));
          tail("tail", new Caller());
          Thread.sleep(50);
          resume("ok");
          tail("broken tail", new Caller());
          resume(ResultKt.createFailure(new IllegalStateException()));

          ExecutorService pool = Executors.newFixedThreadPool(2);
          for (int i = 0; i < 20_000; i++) stage("race", CompletableFuture.supplyAsync(() -> "", pool));
          pool.shutdown();
          pool.awaitTermination(3, TimeUnit.MINUTES);
          System.gc();
          System.in.read();
        }
      }
      """;

  private static Telemetry seen;
  private static String status;
  private static String check;

  @BeforeAll
  static void run() throws IOException {
    Path[] libraries = Jars.libraries("guava", "failureaccess", "kotlin-stdlib");
    Path classes = Javac.compile("-nowarn", HOST, libraries);
    try (Fork host =
        jvm("Host").withClassPath(classes).withClassPath(libraries).withRules(RULES).start()) {
      host.awaitTelemetry(
          now ->
              now.counter("weft.rule.dropped").where("rule", "call").count() == 2
                  && now.histogram("call.duration").where("what", "race").count() == 20_000
                  && !now.logs().named("weft.stuck").where("what", "never").isEmpty());
      status = weft("status", host.pid()).succeeded().stdout();
      seen = host.finish().succeeded().telemetry();
      check = weft("check", host.folder().resolve("rules.yaml"), "--classpath", classes).stdout();
    }
  }

  @Test
  void callLastsUntilItsResultCompletesAndItsPathsSeeTheValue() {
    for (String name : List.of("late", "shared", "guava", "tail")) {
      assertThat(span(name).duration()).as(name).isGreaterThanOrEqualTo(PAUSE);
      assertThat(span(name).attribute("answer")).as(name).isEqualTo("ok");
      assertThat(span(name).failed()).as(name).isFalse();
    }
    Histogram timed = seen.histogram("timed.duration");
    assertThat(timed.count()).isEqualTo(1);
    assertThat(timed.sum()).isGreaterThanOrEqualTo(0.099);
  }

  @Test
  void callersOwnStagesAreNoPartOfIt() {
    assertThat(span("late").end()).isBeforeOrEqualTo(span("caller's stage").start());
  }

  @Test
  void failureIsTheCauseAndNotItsWrapper() {
    assertThat(
            List.of(
                "failing",
                "broken guava",
                "cancelled",
                "thrown",
                "broken machine",
                "broken tail",
                "done"))
        .map(name -> span(name).attribute("error.type").replaceAll(".*\\.", ""))
        .containsExactly(
            "IOException",
            "IOException",
            "CancellationException",
            "IllegalArgumentException",
            "IllegalStateException",
            "IllegalStateException",
            "503");
  }

  @Test
  void suspendFunctionCountsOnceAndIsTheParentAfterItResumes() {
    Histogram machine = seen.histogram("call.duration").where("code.function.name", "Host.machine");

    assertThat(machine.count()).isEqualTo(2);
    assertThat(span("resumed").duration()).isGreaterThanOrEqualTo(PAUSE);
    assertThat(span("resumed").attribute("answer")).isEqualTo("second");
    assertThat(span("after resuming").isChildOf(span("resumed"))).isTrue();
  }

  @Test
  void completionThatRacesWithTheReturnCountsOnce() {
    assertThat(seen.histogram("call.duration").where("what", "race").count()).isEqualTo(20_000);
  }

  @Test
  void resultThatCannotBeFollowedOrNeverCompletesGetsNoDuration() {
    assertThat(seen.histogram("call.duration").values("what"))
        .doesNotContain("plain", "abandoned", "never");
    assertThat(status)
        .contains("1 calls not timed: async cannot follow", "1 calls not timed: the host let go");
  }

  @Test
  void checkAndStatusPointOutAMissingKeyAndAResultThatItCannotFollow() {
    for (String said : List.of(check, status)) {
      assertThat(said.lines().filter(line -> line.matches(".*Host\\.\\w+ (returns|is) .*")))
          .map(line -> line.replaceAll(".*: (Host[^,]*).*", "$1"))
          .containsExactlyInAnyOrder(
              "Host.plain is declared to return a plain Future or a stream",
              "Host.stage returns a future",
              "Host.machine is a suspend function");
    }
    assertThat(check).contains("0 faults").doesNotContain("postComplete");
  }

  private static Span span(String name) {
    return seen.spans().named(name).single();
  }
}
