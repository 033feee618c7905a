package dev.weft.pitfalls;

import static dev.weft.testing.Jvm.jvm;
import static dev.weft.testing.Jvm.weft;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.EveryClass;
import dev.weft.testing.Fork;
import dev.weft.testing.Jdks;
import dev.weft.testing.Jvm;
import dev.weft.testing.Spans;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A woven method does what it did, in the same words and with the same compilers. */
class WovenCodeIT {
  private static final String NULLS =
      """
      class Nulls {
        String name;
        Nulls() {}
        Nulls(String given) { this(); given.trim(); }
        void field() { this.name.trim(); }
        void argument(long wide, String given) { given.trim(); }
        static void ofStatic(double wide, int[] given) { given[0]++; }
        void assigned(String given) { given = name; given.trim(); }
        int local(long wide) { long more = wide; String own = name; return own.length(); }
        void inHandler(String given) {
          try { throw new IllegalStateException(); } catch (RuntimeException e) { e.getCause().toString(); }
        }
        void inLoop(String[] given) { for (String each : given) synchronized (this) { each.trim(); } }

        public static void main(String[] arguments) {
          Nulls it = new Nulls();
          Runnable[] calls = {
            () -> new Nulls(null), it::field, () -> it.argument(1, null), () -> ofStatic(1, null),
            () -> it.assigned(""), () -> it.local(1), () -> it.inHandler(""), () -> it.inLoop(new String[1])
          };
          for (Runnable call : calls) {
            try { call.run(); } catch (NullPointerException e) {
              System.out.println(e.getMessage() + " at " + e.getStackTrace()[0]);
            }
          }
        }
      }
      """;

  /** A stopwatch and a frame, on one method, both reading all that they can. */
  private static final String TWO_RULES =
      """
      rules:
        - {time: '%1$s#{*,new}', details: {self: this.class, a: arg0, result: result}}
        - {trace: '%1$s#{*,new}', name: traced, details: {a: arg0, b: arg1, c: arg2, d: arg3, result: result}}
      """;

  @ParameterizedTest
  @CsvSource({"17, -g, this.name", "17, -g:none, <local5>", "25, -g:lines, this.name"})
  void nullPointerExceptionHasTheSameText(int jdk, String debug, String expected)
      throws IOException {
    Jvm host =
        jvm("Nulls")
            .on(Jdks.require(jdk))
            .withClassPath(Javac.compile(debug + " --release 17", NULLS));
    String plain = host.runToExit().succeeded().stdout();

    Fork woven = host.withRules(TWO_RULES.formatted("Nulls")).runToExit().succeeded();

    assertThat(plain).hasLineCount(8).contains(expected);
    assertThat(woven.stdout()).isEqualTo(plain);
    assertThat(woven.telemetry().spans().where("weft.rule", "traced").where(span -> span.failed()))
        .hasSize(7);
  }

  @Test
  void pathsSeeTheArgumentsAsGivenAndEveryKindOfValueAndTheJitCompilesItAll() throws IOException {
    String source =
        """
        class Kinds {
          Kinds(long a) { this(a > 0 ? "up" : "down", 1); }
          Kinds(String a, int b) { while (b-- > 0) a += b; }
          static double wide(long a, double b, float c, char d) { a = 0; b += c; return b; }
          byte narrow(boolean a, byte b, short c, String d) { d = null; if (a) return b; return 0; }
          int locked(int a) { do { synchronized (this) { if (a > 5) return a; } } while (a++ < 9); return 0; }
          public static void main(String[] arguments) {
            Kinds it = new Kinds(7L);
            wide(1, 2.5, 0.5f, 'x');
            it.narrow(true, (byte) 2, (short) 3, "given");
            it.locked(1);
          }
        }
        """;
    Fork host =
        jvm("Kinds")
            .atFullSpeed()
            .withFlags("-Xcomp", "-XX:-TieredCompilation", "-XX:+PrintCompilation")
            .withFlags("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Kinds::*")
            .withClassPath(Javac.compile("--release 8", source))
            .withRules(
                TWO_RULES.formatted("Kinds").replace("new}'", "new}', exclude: 'Kinds#main'"))
            .runToExit()
            .succeeded();

    Spans spans = host.telemetry().spans().where("weft.rule", "traced");
    assertThat(operands(spans, "wide")).isEqualTo("1 2.5 0.5 x 3.0");
    assertThat(operands(spans, "narrow")).isEqualTo("true 2 3 given 2");
    assertThat(operands(spans, "locked")).isEqualTo("1 null null null 6");
    assertThat(spans.named("Kinds.new").values("a")).containsExactly("7", "up");
    assertThat(host.stdout())
        .contains("Kinds::<init>", "Kinds::locked")
        .doesNotContain("SKIPPED", "not compilable");
  }

  @Test
  void returnFromTheMiddleOfAnExpressionIsWoven() throws IOException {
    Path jar = Jars.of(Map.of("odd/Early.class", ClassFiles.withLeftovers("odd/Early")));

    Fork host =
        jvm(EveryClass.class)
            .withClassPath(jar)
            .withArguments(jar)
            .withRules("rules: [time: 'odd.*#*']")
            .runToExit();

    assertThat(host.stdout()).isEqualToIgnoringNewLines("odd.Early weft");
    assertThat(Rules.calls(host.telemetry())).isEqualTo(1);
  }

  @Test
  void methodThatWouldOutgrowTheJitOrTheJvmIsSkippedWithAReasonAndItsClassIsTimed()
      throws IOException {
    String source =
        """
        class Big {
          static int fits(int x) { %s return x; }
          static int atTheLimit(int x) { %s return x; }
          static int interpreted(int x) { %s return x; }
          static int full(int x) { %s return x; }
          public static void main(String[] arguments) throws Exception {
            System.out.println("done " + full(interpreted(atTheLimit(fits(1)))));
            System.in.read();
          }
        }
        """
            .formatted(ofBytes(7900), ofBytes(7998), ofBytes(8100), ofBytes(65_530));
    try (Fork host =
        jvm("Big")
            .withFlags("-Xcomp", "-XX:+PrintCompilation")
            .withFlags("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,Big::*")
            .withClassPath(Javac.compile("--release 8", source))
            .withRules("rules: [{time: 'Big#*', exclude: 'Big#main'}]")
            .start()) {
      host.awaitStdout("done");

      assertThat(weft("status", host.pid()).stdout())
          .containsPattern("time +(woven|recording) +2 ")
          .containsPattern("Big#atTheLimit is skipped, as its 8000 bytes .* no longer compile")
          .containsPattern("Big#full is skipped, .* 65,535 bytes");
      assertThat(host.finish().stdout()).contains("Big::fits", "Big::atTheLimit (8000 bytes)");
      assertThat(host.telemetry().histogram("method.duration").values("code.function.name"))
          .containsExactly("Big.fits", "Big.interpreted");
    }
  }

  /** Each increment is three bytes. */
  private static String ofBytes(int bytes) {
    return "x++;".repeat(bytes / 3);
  }

  private static String operands(Spans spans, String method) {
    var span = spans.named("Kinds." + method).single();
    return Stream.of("a", "b", "c", "d", "result")
        .map(key -> String.valueOf(span.attribute(key)))
        .collect(joining(" "));
  }
}
