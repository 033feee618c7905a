package dev.weft.pitfalls;

import static dev.weft.testing.Jvm.jvm;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weft.pitfalls.hosts.SetClock;
import dev.weft.pitfalls.hosts.Sleeper;
import dev.weft.testing.Alone;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Project;
import dev.weft.testing.Scratch;
import dev.weft.testing.Telemetry;
import io.opentelemetry.proto.metrics.v1.ExponentialHistogramDataPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.LongStream;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * No test can wait a month, so these run the packaged jar with one change: it reads a set clock.
 */
class ExtremeDurationsIT {
  private static final String CLOCK = SetClock.class.getName().replace('.', '/');

  private static Path agent;
  private static Path clock;

  @BeforeAll
  static void changeTheClock() throws IOException {
    Map<String, byte[]> entries = new LinkedHashMap<>();
    try (JarFile jar = new JarFile(Project.agentJar().toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        byte[] bytes = jar.getInputStream(entry).readAllBytes();
        boolean own = entry.getName().matches(".*(dev/weft/|WeftHook).*\\.class");
        entries.put(entry.getName(), own ? withSetClock(bytes) : bytes);
      }
    }
    agent = Jars.of(entries);
    clock = Jars.of(Map.of(CLOCK + ".class", ClassFileLocator.ForClassLoader.read(SetClock.class)));
  }

  @Test
  void zeroNegativeAndMonthLongCallsAreClampedAndCounted() throws IOException {
    Fork host =
        take("type: file, type: console", 0, -5_000_000, DAYS.toNanos(30)).finish().succeeded();
    Histogram seen = host.telemetry().histogram("method.duration");

    assertThat(seen.count()).isEqualTo(3);
    assertThat(seen.min()).isBetween(0.0, 1e-9);
    assertThat(seen.max()).isEqualTo(86_400);
    assertThat(seen.sum()).isCloseTo(86_400, withinPercentage(1e-6));
    assertThat(host.messages()).as("the table, and no complaint").hasSize(2);
  }

  @Test
  @Alone
  void exponentialBucketsHoldPowersOfTwoAndNanosecondsBesideAnHour() throws IOException {
    long[] nanos =
        LongStream.concat(
                LongStream.of(100, HOURS.toNanos(1)),
                LongStream.rangeClosed(0, 19).map(power -> 1_953_125L << power))
            .sorted()
            .toArray();

    Predicate<Telemetry> whole = seen -> seen.histogram("method.duration").count() == nanos.length;

    try (Collector collector = Collector.http();
        Fork host = take("type: file, " + collector.receiver(), nanos)) {
      assertBucketsHold(host.awaitTelemetry(whole), nanos);
      assertBucketsHold(collector.await(whole), nanos);
    }
  }

  /** Each sample lies in its bucket, to the 1% to which it was recorded. */
  private static void assertBucketsHold(Telemetry seen, long[] sortedNanos) {
    var exports = seen.exportsOf("method.duration");
    ExponentialHistogramDataPoint point =
        exports.get(exports.size() - 1).getExponentialHistogram().getDataPoints(0);
    List<Integer> indexes = new ArrayList<>();
    for (int i = 0; i < point.getPositive().getBucketCountsCount(); i++) {
      int samples = (int) point.getPositive().getBucketCounts(i);
      indexes.addAll(Collections.nCopies(samples, point.getPositive().getOffset() + i));
    }
    assertThat(point.getCount()).isEqualTo(sortedNanos.length);
    assertThat(indexes).hasSize(sortedNanos.length);

    double base = Math.pow(2, Math.scalb(1.0, -point.getScale()));
    for (int i = 0; i < sortedNanos.length; i++) {
      double lower = Math.pow(base, indexes.get(i));
      assertThat(sortedNanos[i] / 1e9).isBetween(lower * 0.99, lower * base * 1.01);
    }
  }

  private static Fork take(String receivers, long... nanos) throws IOException {
    Path folder = Scratch.folder();
    Files.writeString(
        folder.resolve("rules.yaml"),
        "interval: 200ms\nrules: [time: '**.Sleeper#take']\nreceivers: [" + receivers + "]");
    return jvm(Sleeper.class)
        .in(folder)
        .withFlags("-Xbootclasspath/a:" + clock)
        .withFlags("-javaagent:" + agent + "=rules.yaml")
        .withArguments(LongStream.of(nanos).boxed().toArray())
        .start();
  }

  private static byte[] withSetClock(byte[] classFile) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor changer =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return new ClockCalls(
                super.visitMethod(access, name, descriptor, signature, exceptions));
          }
        };
    new ClassReader(classFile).accept(changer, 0);
    return writer.toByteArray();
  }

  private static final class ClockCalls extends MethodVisitor {
    ClockCalls(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    /** The weaver names the clock's class in the calls that it writes. */
    @Override
    public void visitLdcInsn(Object constant) {
      super.visitLdcInsn("java/lang/System".equals(constant) ? CLOCK : constant);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean clock = owner.equals("java/lang/System") && name.equals("nanoTime");
      super.visitMethodInsn(opcode, clock ? CLOCK : owner, name, descriptor, isInterface);
    }
  }
}
