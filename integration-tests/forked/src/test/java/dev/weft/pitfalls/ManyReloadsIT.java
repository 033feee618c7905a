package dev.weft.pitfalls;

import static dev.weft.pitfalls.Rules.calls;
import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.Reloader;
import dev.weft.testing.Fork;
import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reloading costs nothing that lasts. */
@InSuite(Suite.CI)
class ManyReloadsIT {
  @Test
  void metaspaceAndThreadsStayFlatWhileARuleKeepsChanging() throws IOException {
    Fork host =
        reload(
            300,
            """
            receivers: [type: file]
            rules:
              - time: '**.Work#call'
              - {trace: '**.Work#other', name: changing, details: {roundROUND: arg0}}
              - {dump: '**.Absent#run', name: dumped, every: ROUNDs, blocks: [title: Absent]}
            """);
    List<Reading> readings = readings(host);
    Reading warm = readings.get(0);
    Reading last = readings.get(2);

    assertThat(last.retransformations).isGreaterThanOrEqualTo(warm.retransformations + 200);
    assertThat(last.threads).isLessThanOrEqualTo(warm.threads);
    assertThat(last.metaspace - warm.metaspace).as("growth in bytes").isLessThan(200 * 1024);
    assertThat(calls(host.telemetry())).isEqualTo(300);
    assertThat(host.telemetry().spans()).hasSize(300);
  }

  @Test
  void unchangedRulesRetransformNothing() throws IOException {
    Fork host = reload(200, "# edit ROUND\nreceivers: [type: file]\n" + Rules.TIME_CALL);

    assertThat(readings(host)).extracting(Reading::retransformations).containsExactly(0L, 0L);
    assertThat(calls(host.telemetry())).isEqualTo(200);
  }

  private static Fork reload(int times, String rules) throws IOException {
    return jvm(Reloader.class)
        .withRules(rules.replace("ROUND", "1"))
        .withFlags(Jars.rivalAgent())
        .withArguments(times, rules)
        .runToExit()
        .succeeded();
  }

  private static List<Reading> readings(Fork host) {
    return host.stdout()
        .lines()
        .map(line -> Stream.of(line.split(" ")).mapToLong(Long::parseLong).toArray())
        .map(numbers -> new Reading(numbers[0], numbers[1], numbers[2]))
        .toList();
  }

  private record Reading(long metaspace, long threads, long retransformations) {}
}
