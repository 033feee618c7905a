package dev.weft.core.runtime;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weft.core.support.Modules;
import dev.weft.core.support.WeftThread;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Does one thing as the host's shutdown hooks begin, and another once they have all ended.
 *
 * <p>The JDK runs ten numbered steps at exit, of which the host's hooks are the second, and it uses
 * only the first three. The last free one is taken, and only when the exit has begun.
 */
abstract class ExitHooks {
  private static final int FIRST_FREE_STEP = 3;
  private static final int LAST_STEP = 9;

  /**
   * The longest that the exit waits for the flush, which is beyond all of the flush's own
   * deadlines.
   */
  private static final long LONGEST_WAIT_NANOS = MINUTES.toNanos(1);

  private final Thread first = new WeftThread("exit", new First());
  private final Thread last = new WeftThread("last-flush", new Last());

  /** Must return at once, since the JVM waits for it with the host's own hooks. */
  abstract void asHostHooksBegin();

  /** Follows {@link #asHostHooksBegin} directly, on a JVM that offers no later moment. */
  abstract void afterHostHooks();

  final void install() {
    Runtime.getRuntime().addShutdownHook(first);
  }

  final void remove() {
    try {
      Runtime.getRuntime().removeShutdownHook(first);
    } catch (IllegalStateException exiting) {
      // The exit has begun, so the hooks will run, and find nothing left to do.
    }
  }

  private static boolean addLastStep(Runnable step) {
    try {
      Modules.openToWeft(Object.class);
      Method add =
          Class.forName("java.lang.Shutdown")
              .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
      add.setAccessible(true);
      for (int number = LAST_STEP; number >= FIRST_FREE_STEP; number--) {
        try {
          add.invoke(null, number, true, step);
          return true;
        } catch (InvocationTargetException taken) {
          // Another agent has that one.
        }
      }
      return false;
    } catch (ReflectiveOperationException | RuntimeException | OutOfMemoryError e) {
      return false;
    }
  }

  private final class First implements Runnable {
    @Override
    public void run() {
      boolean hasLastStep = addLastStep(new LastStep());
      asHostHooksBegin();
      if (!hasLastStep) {
        afterHostHooks();
      }
    }
  }

  /** Runs on whichever of the host's threads began the exit, which may have been interrupted. */
  private final class LastStep implements Runnable {
    @Override
    public void run() {
      long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
      last.start();
      while (last.isAlive() && deadline - System.nanoTime() > 0) {
        try {
          NANOSECONDS.timedJoin(last, deadline - System.nanoTime());
        } catch (InterruptedException e) {
          // No code of the host's runs on this thread again.
        }
      }
    }
  }

  private final class Last implements Runnable {
    @Override
    public void run() {
      afterHostHooks();
    }
  }
}
