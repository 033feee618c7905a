package dev.weft.core.export;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.api.Attributes;
import dev.weft.api.LogRecord;
import dev.weft.api.Metric;
import dev.weft.api.ReceiverFactory;
import dev.weft.api.Span;
import dev.weft.core.support.Log;
import dev.weft.core.support.Text;
import dev.weft.core.support.WeftThread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The receivers of one agent. Hands each of them every span and record, and the metrics at each
 * interval. No method runs a receiver's code, and none waits for one without a deadline.
 */
public final class Exports implements Sink {
  private static final int MOST_RECEIVERS = 32;
  private static final long FLUSH_NANOS = SECONDS.toNanos(5);
  private static final long OPEN_NANOS = SECONDS.toNanos(3);

  final Consumer<String> log;
  final ReceiverMetrics receiverMetrics = new ReceiverMetrics(this);

  private final ReceiverTypes types;
  private final MetricReader reader;

  /** Out of service and still flushing. */
  private final List<Outlet> retiring = new CopyOnWriteArrayList<>();

  private volatile Outlet[] outlets = new Outlet[0];
  private volatile Attributes resource = Attributes.EMPTY;
  private boolean closed;

  public Exports(ReceiverTypes types, Supplier<List<Metric>> metrics) {
    this(types, metrics, Log.SAY);
  }

  Exports(ReceiverTypes types, Supplier<List<Metric>> metrics, Consumer<String> log) {
    this.types = types;
    this.log = log;
    reader = new MetricReader(metrics, this);
  }

  @Override
  public void span(Span span) {
    for (Outlet outlet : outlets) {
      outlet.spans.offer(span);
    }
  }

  @Override
  public void log(LogRecord record) {
    for (Outlet outlet : outlets) {
      outlet.logs.offer(record);
    }
  }

  /**
   * Makes the rules file's receivers these. Unchanged ones and those added by hand keep running,
   * and the others are flushed in the background. A faulty one is reported and skipped. A receiver
   * has one resource for life, so with a new one none keeps running.
   */
  public synchronized void configure(
      Attributes resource, List<ReceiverConfig> configs, long intervalNanos) {
    if (closed) {
      return;
    }
    boolean sameResource = resource.equals(this.resource);
    this.resource = resource;
    List<ReceiverConfig> fresh = new ArrayList<>(configs);
    List<Outlet> next = new ArrayList<>();
    List<Outlet> removed = new ArrayList<>();
    for (Outlet outlet : outlets) {
      boolean stays = sameResource && (outlet.addedByHand || fresh.remove(outlet.config));
      (stays ? next : removed).add(outlet);
    }
    int kept = next.size();
    for (ReceiverConfig config : namedFirst(fresh)) {
      try {
        next.add(newOutlet(config, next, false));
      } catch (IllegalArgumentException e) {
        log.accept("receiver " + config.type() + " is skipped: " + e.getMessage());
      }
    }
    replace(next, removed);
    for (Outlet outlet : next.subList(kept, next.size())) {
      outlet.start(removed);
    }
    reader.pushEvery(intervalNanos);
  }

  /**
   * Starts a receiver that reloads leave alone, and returns its id.
   *
   * @throws IllegalArgumentException with one line for the user
   */
  public String add(ReceiverConfig config) {
    Outlet outlet;
    synchronized (this) {
      if (closed) {
        throw new IllegalArgumentException("Weft is stopping");
      }
      List<Outlet> next = new ArrayList<>(Arrays.asList(outlets));
      outlet = newOutlet(config, next, true);
      next.add(outlet);
      replace(next, Collections.emptyList());
      outlet.start(retiring);
    }
    if (outlet.failsToOpen(OPEN_NANOS)) {
      remove(outlet.id);
      throw new IllegalArgumentException(outlet.health.lastError());
    }
    return outlet.id;
  }

  /**
   * Returns once the receiver is flushed and closed, or has had five seconds.
   *
   * @throws IllegalArgumentException when there is no such receiver
   */
  public void remove(String id) {
    Outlet outlet;
    synchronized (this) {
      Map<String, Outlet> running = byId(Arrays.asList(outlets));
      outlet = running.remove(id);
      if (outlet == null) {
        throw new IllegalArgumentException(
            "no receiver has the id " + Text.quote(id) + "; " + Text.suggest(id, running.keySet()));
      }
      replace(new ArrayList<>(running.values()), Collections.singletonList(outlet));
    }
    outlet.awaitClose(System.nanoTime() + FLUSH_NANOS);
  }

  /** As last configured. */
  public Attributes resource() {
    return resource;
  }

  public List<ReceiverStatus> status() {
    List<ReceiverStatus> all = new ArrayList<>();
    for (Outlet outlet : outlets) {
      all.add(outlet.status());
    }
    return all;
  }

  /** The totals right now, with the receivers' own. */
  public List<Metric> currentMetrics() {
    return ReceiverMetrics.join(reader.read(), receiverMetrics.read());
  }

  /** Reads the metrics on this thread, and queues them for every receiver. False if it cannot. */
  public boolean pushMetrics() {
    return reader.push();
  }

  /** Sends what waits, and from now on keeps nothing waiting for long. Returns at once. */
  public void hurry() {
    reader.hurry();
    for (Outlet outlet : outlets) {
      outlet.hurry();
    }
  }

  /**
   * Delivers what it can, closes the receivers and ends the threads. The timeout holds for all but
   * the local receivers: see {@link Closing}.
   */
  public void close(long timeoutNanos) {
    long deadline = System.nanoTime() + timeoutNanos;
    Closing closing;
    synchronized (this) {
      closed = true;
      reader.stop();
      List<Outlet> running = Arrays.asList(outlets);
      List<Outlet> earlier = new ArrayList<>(retiring);
      closing = new Closing(running, earlier, retire(new ArrayList<>(), running), deadline);
    }
    closing.await();
    retiring.clear();
    Deadlines.join(reader.thread(), deadline);
  }

  void offerMetrics(List<Metric> snapshot) {
    for (Outlet outlet : outlets) {
      outlet.offerMetrics(snapshot);
    }
  }

  /** Those with metrics of their own. One that is flushing has them until its id is used again. */
  Iterable<Outlet> reporting() {
    List<Outlet> running = Arrays.asList(outlets);
    Map<String, Outlet> all = byId(retiring);
    all.putAll(byId(running));
    return all.values();
  }

  /** So that an id made from a type never takes one that the user chose. */
  private static List<ReceiverConfig> namedFirst(List<ReceiverConfig> configs) {
    List<ReceiverConfig> ordered = new ArrayList<>();
    int named = 0;
    for (ReceiverConfig config : configs) {
      ordered.add(config.settings().containsKey("id") ? named++ : ordered.size(), config);
    }
    return ordered;
  }

  private Outlet newOutlet(ReceiverConfig config, List<Outlet> others, boolean addedByHand) {
    CommonSettings common = new CommonSettings(config);
    ReceiverFactory factory = types.resolve(config.type(), common);
    Map<String, Outlet> taken = byId(others);
    if (taken.size() >= MOST_RECEIVERS) {
      throw new IllegalArgumentException(
          "there are " + MOST_RECEIVERS + " receivers already; remove one first");
    }
    if (common.id != null && taken.containsKey(common.id)) {
      throw Settings.fault("id", Text.quote(common.id) + " is in use; choose another");
    }
    String id = common.id == null ? config.type() : common.id;
    for (int suffix = 2; taken.containsKey(id); suffix++) {
      id = config.type() + "-" + suffix;
    }
    return new Outlet(this, id, config, common, factory, addedByHand);
  }

  private static Map<String, Outlet> byId(List<Outlet> outlets) {
    Map<String, Outlet> byId = new LinkedHashMap<>();
    for (Outlet outlet : outlets) {
      byId.put(outlet.id, outlet);
    }
    return byId;
  }

  private void replace(List<Outlet> next, List<Outlet> removed) {
    long deadline = System.nanoTime() + FLUSH_NANOS;
    List<Metric> last = retire(next, removed);
    for (Outlet outlet : removed) {
      outlet.beginClose(last, deadline);
    }
    if (!removed.isEmpty()) {
      new WeftThread("receiver-closer", () -> awaitRetired(removed, deadline)).start();
    }
  }

  /** Takes outlets out of service, and returns their last metrics. */
  private List<Metric> retire(List<Outlet> next, List<Outlet> removed) {
    // No newer reading may reach them before their last, and reading may push an earlier one.
    synchronized (reader) {
      List<Metric> last = removed.isEmpty() ? Collections.emptyList() : reader.read();
      Outlet[] remaining = next.toArray(new Outlet[0]);
      retiring.addAll(removed);
      outlets = remaining;
      return last;
    }
  }

  private void awaitRetired(List<Outlet> removed, long deadline) {
    for (Outlet outlet : removed) {
      outlet.awaitClose(deadline);
      retiring.remove(outlet);
    }
  }
}
