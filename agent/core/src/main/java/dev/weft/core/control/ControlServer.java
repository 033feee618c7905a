package dev.weft.core.control;

import dev.weft.core.support.Log;
import dev.weft.core.support.WeftThread;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The thread that looks out for commands. It opens no port, and until a command calls it writes no
 * file and loads no library.
 */
public final class ControlServer implements AutoCloseable {
  /** The command line looks for this name to tell whether a JVM runs Weft. */
  public static final String THREAD_NAME = "weft-control";

  /** Most JVMs never get a command, and each look costs a wake-up. */
  private static final long IDLE_POLL_MILLIS = 750;

  /** After one command there are often more, as from {@code top}. */
  private static final long LIVELY_POLL_MILLIS = 100;

  private static final int LIVELY_POLLS = 100;

  /** While another user keeps the bell ringing, the thread rests this much longer than it looks. */
  private static final int REST_PER_WORK = 20;

  private static final long LONGEST_REST_MILLIS = 5_000;

  private final Controls controls;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = new WeftThread("control", new Poller());
  private volatile boolean jmxWanted;

  private @Nullable MailboxServer mailboxes;
  private @Nullable JmxRegistration registration;
  private int livelyPollsLeft;
  private boolean warned;

  public ControlServer(Controls controls) {
    this.controls = controls;
  }

  public void start() {
    thread.start();
  }

  /** Returns at once. The MBean appears once the host or the JVM has started JMX. */
  public void enableJmx(boolean enabled) {
    jmxWanted = enabled;
  }

  /** Takes no more requests. Those under way, such as the one to detach, are still answered. */
  @Override
  public void close() {
    closing.countDown();
    try {
      thread.join(1_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void pollUntilClosed() {
    long rest = IDLE_POLL_MILLIS;
    while (!closesWithin(rest)) {
      long start = System.nanoTime();
      poll();
      long worked = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      if (mailboxes != null && mailboxes.isRungInVain()) {
        rest = Math.min(LONGEST_REST_MILLIS, IDLE_POLL_MILLIS + REST_PER_WORK * worked);
      } else {
        rest = livelyPollsLeft > 0 ? LIVELY_POLL_MILLIS : IDLE_POLL_MILLIS;
      }
    }
    if (registration != null) {
      registration.update(false);
    }
  }

  private boolean closesWithin(long millis) {
    try {
      return closing.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      // Some hosts interrupt every thread they find; that is no reason to go deaf.
      return false;
    }
  }

  private void poll() {
    try {
      if (mailboxes == null) {
        mailboxes = new MailboxServer(controls);
      }
      livelyPollsLeft = mailboxes.poll() ? LIVELY_POLLS : Math.max(0, livelyPollsLeft - 1);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (!warned) {
        warned = true;
        Log.say("cannot take commands from " + Mailbox.PARENT + ": " + e);
      }
    }
    if (jmxWanted && registration == null) {
      registration = new JmxRegistration(controls);
    }
    if (registration != null) {
      registration.update(jmxWanted);
    }
  }

  /** Not a lambda: the first one costs a JVM's start tens of milliseconds. */
  private final class Poller implements Runnable {
    @Override
    public void run() {
      pollUntilClosed();
    }
  }
}
