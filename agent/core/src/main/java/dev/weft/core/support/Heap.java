package dev.weft.core.support;

import java.lang.ref.SoftReference;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tells Weft's threads when the host's heap has run out, and whether that did lasting damage.
 *
 * <p>A class whose initializer runs out of memory is broken for the life of its loader, and for a
 * class of the JDK that would break the host too. So Weft's threads start no work until there is
 * room again.
 */
public final class Heap {
  /** A failed allocation costs the host a full collection. */
  private static final long NANOS_BETWEEN_TRIALS = 1_000_000_000;

  /** A megabyte, in pieces that no collector treats as huge. */
  private static final int TRIAL_PIECES = 16;

  private static final int TRIAL_PIECE_BYTES = 64 * 1024;

  private static final int MOST_CAUSES = 8;

  /** The JVM clears every soft reference before it throws an {@link OutOfMemoryError}. */
  private static volatile SoftReference<Object> canary = new SoftReference<>(new Object());

  private static final Set<Thread> sleepers = new CopyOnWriteArraySet<>();

  private static volatile int shortages;
  private static volatile int damage;
  private static long nextTrialAt = System.nanoTime();
  private static boolean ranOutSinceDamage;

  @SuppressWarnings("unused") // written so that the compiler cannot leave the allocation out
  private static volatile @Nullable Object trial;

  private Heap() {}

  /** False from when the heap runs out until a megabyte is free. Costs one read in good times. */
  public static boolean hasRoom() {
    return canary.get() != null || hasRecovered();
  }

  /** How often the heap has run out, or come close, and recovered. */
  public static int shortages() {
    return shortages;
  }

  /** Takes note of something that one of Weft's threads has caught. */
  public static void note(Throwable caught) {
    if (caught instanceof OutOfMemoryError || wrapsOutOfMemory(caught)) {
      canary.clear();
    }
    if (isBrokenClass(caught)) {
      noteBrokenClass();
    }
  }

  /**
   * Whether this is what the JVM throws for a class whose initializer failed earlier, or for a
   * lambda that it ran out of memory to link. It tries neither again.
   */
  public static boolean isBrokenClass(Throwable caught) {
    return wrapsOutOfMemory(caught)
        || (caught instanceof NoClassDefFoundError
            && String.valueOf(caught.getMessage()).startsWith("Could not initialize class"));
  }

  private static boolean wrapsOutOfMemory(Throwable caught) {
    Throwable cause = caught instanceof Error ? caught.getCause() : null;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return true;
      }
    }
    return false;
  }

  /**
   * A number that rises when a class turns out to be broken after the heap ran out, and at most
   * once for each time that it did. Code in a {@link FreshLoader} is then worth loading anew.
   */
  public static int damage() {
    return damage;
  }

  /** Unparks the thread whenever {@link #damage} rises, until {@link #forget} is called for it. */
  public static void wakeOnDamage(Thread sleeper) {
    sleepers.add(sleeper);
  }

  public static void forget(Thread sleeper) {
    sleepers.remove(sleeper);
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // every writer holds the lock
  private static synchronized void noteBrokenClass() {
    if (!hasRoom() || ranOutSinceDamage) {
      ranOutSinceDamage = false;
      damage++;
      for (Thread sleeper : sleepers) {
        LockSupport.unpark(sleeper);
      }
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // every writer holds the lock
  private static synchronized boolean hasRecovered() {
    if (canary.get() != null) {
      return true;
    }
    ranOutSinceDamage = true;
    if (System.nanoTime() - nextTrialAt < 0) {
      return false;
    }
    try {
      trial = new byte[TRIAL_PIECES][TRIAL_PIECE_BYTES];
      trial = null;
      canary = new SoftReference<>(new Object());
      shortages++;
      return true;
    } catch (OutOfMemoryError e) {
      nextTrialAt = System.nanoTime() + NANOS_BETWEEN_TRIALS;
      return false;
    }
  }
}
