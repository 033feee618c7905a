package dev.weft.core.probe.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weft.api.Attributes;
import dev.weft.core.probe.RuleHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
  private final Backlog backlog = new Backlog(new RuleHealth());
  private long now;

  @ParameterizedTest
  @ValueSource(ints = {2, 12, 13, 100})
  void ticketsOfOneItemComeOutOldestFirstWhereverTheyWereKept(int count) {
    Object item = new Object();
    List<Ticket> posted = new ArrayList<>();
    List<Ticket> taken = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      posted.add(post(item).ticket);
    }
    taken.add(backlog.take(item));
    posted.add(post(item).ticket);
    assertThat(backlog.tickets()).hasSize(count);
    posted.add(post(item).ticket);

    for (Ticket next = backlog.take(item); next != null; next = backlog.take(item)) {
      taken.add(next);
    }

    assertThat(taken).isEqualTo(posted);
    assertThat(backlog.tickets()).isEmpty();
  }

  @Test
  void refusedPostingIsWithdrawnUnlessAHandlerWasFirst() {
    Posting refused = post(new Object());
    Posting handled = post(new Object());
    backlog.take(handled.item);

    assertThat(backlog.withdraw(refused)).isTrue();
    assertThat(backlog.withdraw(handled)).isFalse();
    assertThat(backlog.tickets()).isEmpty();
  }

  @Test
  void itemThatTheHostDropsTakesItsTicketWithIt() {
    post(new Object());

    await()
        .until(
            () -> {
              System.gc();
              return backlog.tickets().isEmpty();
            });
  }

  @Test
  void handlerFindsEveryTicketWhileTheyAreBeingMoved() throws Exception {
    int items = 10_000;
    BlockingQueue<Posting> queue = new ArrayBlockingQueue<>(16);
    CompletableFuture<Integer> found = new CompletableFuture<>();
    new Thread(() -> found.complete(handle(queue, items))).start();
    Thread mover =
        new Thread(
            () -> {
              while (!found.isDone()) {
                backlog.tickets();
              }
            });
    mover.start();

    for (int i = 0; i < items; i++) {
      queue.put(post(new Object()));
    }

    assertThat(found.get()).isEqualTo(items);
    mover.join();
    assertThat(backlog.tickets()).isEmpty();
  }

  private int handle(BlockingQueue<Posting> queue, int items) {
    int found = 0;
    try {
      for (int i = 0; i < items; i++) {
        Posting posting = queue.take();
        found += backlog.take(posting.item) == posting.ticket ? 1 : 0;
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return found;
  }

  private Posting post(Object item) {
    Posting posting = new Posting(item, new Ticket(null, now++, "", false, null, Attributes.EMPTY));
    assertThat(backlog.add(posting)).isTrue();
    return posting;
  }
}
