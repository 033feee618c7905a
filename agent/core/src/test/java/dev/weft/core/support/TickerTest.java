package dev.weft.core.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class TickerTest {
  @Test
  void outlivesAFailureThatThereIsNoMemoryToReport() throws InterruptedException {
    CountDownLatch ticks = new CountDownLatch(2);
    Ticker ticker =
        new Ticker("test") {
          @Override
          protected void tick() {
            ticks.countDown();
            throw new Unspeakable();
          }
        };

    ticker.start();
    try {
      assertThat(ticks.await(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      ticker.stop();
    }
  }

  private static final class Unspeakable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    @Override
    public String getMessage() {
      throw new OutOfMemoryError();
    }
  }
}
