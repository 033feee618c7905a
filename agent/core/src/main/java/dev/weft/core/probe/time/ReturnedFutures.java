package dev.weft.core.probe.time;

import dev.weft.core.metrics.Writer;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.HostCallback;
import dev.weft.core.probe.RuleHealth;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.time.AwaitedCalls.Awaited;
import dev.weft.core.probe.time.OpenCalls.ItemKey;
import dev.weft.core.support.Clock;
import dev.weft.core.support.PublicMethods;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Ends calls when the futures that they returned complete. The host keeps its own future. */
final class ReturnedFutures {
  /** Guava's futures are known by this method, since hosts relocate Guava. */
  private static final ClassValue<Optional<Method>> ADD_LISTENER =
      new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          return Optional.ofNullable(
              PublicMethods.find(type, "addListener", Runnable.class, Executor.class));
        }
      };

  private static final Executor SAME_THREAD =
      new Executor() {
        @Override
        public void execute(Runnable listener) {
          listener.run();
        }
      };

  /**
   * A {@code CompletableFuture} runs its newest stage first, so a listener alone would count the
   * caller's own stages as part of the call. This tap is on a method that starts before any of
   * them.
   */
  final Tap tap;

  private final AwaitedCalls calls;
  private final RuleHealth health;
  private final Clock clock;

  ReturnedFutures(TimeProbe probe, AwaitedCalls calls) {
    this.calls = calls;
    health = probe.health();
    clock = probe.clock();
    tap =
        new CompletionTap(probe, "java.util.concurrent.CompletableFuture#postComplete", "this") {
          @Override
          boolean isIdle() {
            return calls.isEmpty();
          }

          @Override
          void entered(@Nullable Object future, Call call) {
            if (future != null && calls.has(future)) {
              listen(future, new ItemKey(future));
            }
          }
        };
  }

  static boolean canFollow(@Nullable Object result) {
    return result instanceof CompletionStage
        || (result instanceof Future && ADD_LISTENER.get(result.getClass()).isPresent());
  }

  void follow(Object future, Awaited call) {
    if (calls.hasRoom() && calls.add(call)) {
      listen(future, call.open.item);
    }
  }

  private void listen(Object future, ItemKey item) {
    try {
      if (future instanceof CompletionStage) {
        // Not whenComplete, whose stage would wrap each failure in one more exception.
        ((CompletionStage<?>) future).handle(new StageListener(item));
      } else {
        Listener listener = new FutureListener(item, (Future<?>) future);
        ADD_LISTENER.get(future.getClass()).get().invoke(future, listener, SAME_THREAD);
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      calls.takeAll(item);
      health.dropped("calls not timed: the future refused a listener");
    }
  }

  private abstract class Listener extends HostCallback {
    private final ItemKey item;

    Listener(ItemKey item) {
      super(health);
      this.item = item;
    }

    final void complete(@Nullable Object value, @Nullable Throwable error, Writer writer) {
      long now = clock.nanoTime();
      boolean isWrapper =
          error instanceof CompletionException || error instanceof ExecutionException;
      Throwable cause = isWrapper && error != null ? error.getCause() : null;
      for (Awaited call : calls.takeAll(item)) {
        call.complete(now, value, cause != null ? cause : error, writer);
      }
    }
  }

  private final class StageListener extends Listener
      implements BiFunction<@Nullable Object, @Nullable Throwable, @Nullable Void> {
    private @Nullable Object value;
    private @Nullable Throwable error;

    StageListener(ItemKey item) {
      super(item);
    }

    @Override
    public @Nullable Void apply(@Nullable Object itsValue, @Nullable Throwable itsError) {
      value = itsValue;
      error = itsError;
      run();
      return null;
    }

    @Override
    protected void work(Writer writer) {
      complete(value, error, writer);
    }
  }

  private final class FutureListener extends Listener {
    private final Future<?> future;

    FutureListener(ItemKey item, Future<?> future) {
      super(item);
      this.future = future;
    }

    /** Even a future that is done refuses a thread that has been interrupted. */
    @Override
    protected void work(Writer writer) {
      boolean interrupted = Thread.interrupted();
      try {
        complete(future.get(), null, writer);
      } catch (ExecutionException | RuntimeException e) {
        complete(null, e, writer);
      } catch (InterruptedException e) {
        // The call stays open, and is counted as dropped once its future has been collected.
        interrupted = true;
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
