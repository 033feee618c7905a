package dev.weft.core.probe.flow;

import dev.weft.core.metrics.Counter;
import dev.weft.core.metrics.Descriptor;
import dev.weft.core.metrics.Gauge;
import dev.weft.core.metrics.Instrument;
import dev.weft.core.metrics.Key;
import dev.weft.core.path.Fields;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Call;
import dev.weft.core.probe.Site;
import dev.weft.core.probe.Tap;
import dev.weft.core.probe.WovenMethod;
import dev.weft.core.rules.PathReader;
import dev.weft.core.rules.Section;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The sending end of a flow: gives each item a ticket, and counts it by sender. */
final class PostTap extends Tap {
  static final String SENDER_ESTIMATED = "sender.estimated";

  final Value item;
  final Fields attributes;

  private final FlowProbe probe;
  private final Fields details;
  private final Instrument<Counter> sent;
  private final Instrument<Gauge> backlogs;
  private final Instrument<Gauge> oldest;
  private final ConcurrentMap<Key, Route> routes = new ConcurrentHashMap<>();
  private final ConcurrentMap<Gauge, Route> overflowRoutes = new ConcurrentHashMap<>();

  PostTap(FlowProbe probe, Section section) {
    super(probe, "flow", probe.rule().selectors(), probe.rule().paths().condition(section));
    this.probe = probe;
    PathReader paths = probe.rule().paths();
    item = paths.early(section.scalar("item"));
    attributes = paths.earlyFields(section, "attributes");
    details = paths.earlyFields(section, "details");
    readOnEntry(Collections.singleton(item));
    readOnEntry(attributes.values());
    readOnEntry(details.values());
    sent =
        probe.instrument(
            Descriptor.counter("sent", "{item}", "Items posted, by sender."),
            attributes.names(),
            FlowProbe.SENDER,
            SENDER_ESTIMATED);
    backlogs =
        probe.instrument(
            Descriptor.gauge("backlog", "{item}", "Items posted and not yet handled."),
            attributes.names());
    oldest =
        probe.instrument(
            Descriptor.gauge(
                "oldest", "s", "The age of the oldest item that is waiting or being handled."),
            attributes.names());
  }

  @Override
  public Site newSite(WovenMethod method) {
    return method.isConstructor() ? new ConstructorSite(method) : new MethodSite(method);
  }

  /** A route lasts as long as its gauges, which the rule's limit bounds. */
  void tendRoutes() {
    tend(routes.values());
    tend(overflowRoutes.values());
  }

  private static void tend(Collection<Route> some) {
    for (Iterator<Route> all = some.iterator(); all.hasNext(); ) {
      Route route = all.next();
      if (route.backlog.hasEnded()) {
        all.remove();
      } else {
        route.keepGaugesIfUsed();
      }
    }
  }

  private Ticket issue(Call call, Object posted) {
    probe.countCall();
    Route route = routeOf(call);
    route.posted();
    Handling handling = Handling.around(call, posted, null);
    Ticket earlier = handling == null ? null : handling.ticket;
    if (handling != null) {
      handling.postedAgain = true;
    }
    long now = System.nanoTime();
    String sender = earlier != null ? earlier.sender : route.lastSender();
    boolean estimated = earlier == null || earlier.senderEstimated;
    if (earlier == null && route.shouldObserve(call, now)) {
      sender = Senders.callerOf(call.site().method());
      route.saw(sender);
      estimated = false;
      now = System.nanoTime();
    }
    Call span = call.enclosingSpan();
    return new Ticket(
        route,
        now,
        sender,
        estimated,
        span == null ? null : span.context(),
        details.attributes(call));
  }

  private Route routeOf(Call call) {
    Key key = call.writer().key().addAll(attributes, call);
    Route known = routes.get(key);
    return known != null ? known : newRoute(key);
  }

  private Route newRoute(Key key) {
    String rule = probe.rule().name();
    Gauge backlog = backlogs.series(key);
    if (!backlogs.isOverflow(backlog)) {
      Route route = new Route(rule, key.toArray(), false, backlog, oldest.series(key));
      Route raced = routes.putIfAbsent(key.copy(), route);
      return raced != null ? raced : route;
    }
    Route route = overflowRoutes.get(backlog);
    if (route == null) {
      Key kept = Key.of(attributes.names(), backlog.attributes());
      route = new Route(rule, kept.toArray(), true, backlog, oldest.overflow(kept));
      overflowRoutes.put(backlog, route);
    }
    return route;
  }

  private void countSent(Call call, Ticket ticket) {
    Route route = ticket.route;
    Key key =
        call.writer()
            .key()
            .addAll(route.values)
            .add(ticket.sender)
            .add(ticket.senderEstimated ? true : null);
    Counter series = route.isOverflow ? sent.overflow(key) : route.sent.in(sent, key);
    series.add(1);
  }

  /**
   * The ticket must be there before the method runs: the handler may well be done before it
   * returns.
   */
  private final class MethodSite extends Site {
    MethodSite(WovenMethod method) {
      super(PostTap.this, method);
    }

    @Override
    protected boolean enter(Call call) {
      Object posted = condition().holds(call) ? item.object(call) : null;
      if (posted == null || isBeingPosted(call, posted)) {
        return false;
      }
      Ticket ticket = issue(call, posted);
      call.attach(new Posting(posted, ticket, probe.backlog.add(posted, ticket)));
      return true;
    }

    @Override
    protected void exit(Call call, long endNanos) {
      Posting posting = (Posting) call.attachment();
      if (posting == null) {
        return;
      }
      boolean refused =
          call.error() != null
              && (!posting.followed || probe.backlog.withdraw(posting.item, posting.ticket));
      if (!refused) {
        countSent(call, posting.ticket);
      }
    }

    /** As when one selected overload calls another. */
    private boolean isBeingPosted(Call call, Object posted) {
      Call outer = call.outer();
      Object attached =
          outer != null && outer.site().tap() == PostTap.this ? outer.attachment() : null;
      return attached instanceof Posting && ((Posting) attached).item == posted;
    }
  }

  /** A task is posted when it has been made, and only then are its fields set. */
  private final class ConstructorSite extends Site {
    ConstructorSite(WovenMethod method) {
      super(PostTap.this, method);
    }

    @Override
    protected boolean enter(Call call) {
      return true;
    }

    @Override
    protected void exit(Call call, long endNanos) {
      Object posted = condition().holds(call) ? item.object(call) : null;
      if (posted != null && !probe.backlog.contains(posted)) {
        Ticket ticket = issue(call, posted);
        probe.backlog.add(posted, ticket);
        countSent(call, ticket);
      }
    }
  }

  private static final class Posting {
    final Object item;
    final Ticket ticket;
    final boolean followed;

    Posting(Object item, Ticket ticket, boolean followed) {
      this.item = item;
      this.ticket = ticket;
      this.followed = followed;
    }
  }
}
