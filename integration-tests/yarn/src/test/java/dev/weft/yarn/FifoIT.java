package dev.weft.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.InSuite;
import dev.weft.testing.Suite;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@InSuite(Suite.FULL)
class FifoIT {
  @Test
  void delaysAndEventsAreRecordedUnderTheFifoScheduler() throws IOException {
    Recorded recorded = Recorded.create("fifo", Hadoop.LATEST);
    try (YarnCluster cluster =
        recorded.cluster(Role.RESOURCE_MANAGER).scheduler(Scheduler.FIFO).start()) {
      cluster.submit(new Job().tasks(0)).awaitSuccess();
    }

    Telemetry seen = recorded.read();
    for (String name : Recorded.DELAYS) {
      assertThat(
              Recorded.delay(seen, name).where("queue", "default").where("user", "alice").count())
          .as(name)
          .isEqualTo(1);
    }
    assertThat(
            seen.histogram("yarn.event.wait")
                .where("handler", "FifoScheduler")
                .values("event.type"))
        .contains("APP_ADDED", "NODE_UPDATE");
    Recorded.assertThatEveryPathResolved(seen);
  }
}
