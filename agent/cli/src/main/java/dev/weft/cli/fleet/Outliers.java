package dev.weft.cli.fleet;

import static java.util.stream.Collectors.groupingBy;

import dev.weft.api.Distribution;
import dev.weft.cli.recording.MergedSeries;
import dev.weft.cli.recording.Metrics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the hosts that are slower than their peers at the same work. */
public final class Outliers {
  /** These metrics are not compared: they mix AMs with tasks, and depend on each application. */
  private static final Pattern OF_APPLICATIONS =
      Pattern.compile("yarn\\.(app|am|container|nm\\.container)\\..*");

  private final List<Work> shared = new ArrayList<>();
  private final SortedSet<String> hosts = new TreeSet<>();
  private final List<Outlier> worstFirst = new ArrayList<>();
  private int comparisons;

  /** Both arguments must have visited the whole recording. */
  public Outliers(Metrics metrics, ContainerTimes containers) {
    metrics.all().stream().filter(Outliers::isTheSameEverywhere).map(Work::new).forEach(this::add);
    containers.work().forEach(this::add);
    shared.stream()
        .flatMap(work -> slowHostsAt(work).stream())
        .collect(groupingBy(slow -> slow.host))
        .forEach((host, slow) -> worstFirst.add(new Outlier(host, slow)));
    worstFirst.sort(
        Comparator.comparingDouble(Outlier::lostSeconds).reversed().thenComparing(Outlier::host));
  }

  public List<Outlier> worstFirst() {
    return worstFirst;
  }

  /** Returns the hosts that share some work with a peer. */
  SortedSet<String> hostsCompared() {
    return hosts;
  }

  int kindsOfWork() {
    return shared.size();
  }

  private static boolean isTheSameEverywhere(MergedSeries series) {
    boolean lastsAsLongAsAContainer =
        "NM container launcher".equals(series.text("dispatcher"))
            && series.metric().endsWith(".duration");
    return series.holdsDurations()
        && !series.isOverflow()
        && !series.isOfContainers()
        && !lastsAsLongAsAContainer
        && !OF_APPLICATIONS.matcher(series.metric()).matches();
  }

  private void add(Work work) {
    if (work.byHost.size() < 2
        || work.byHost.values().stream().noneMatch(Percentile.MEDIAN::isKnownFor)) {
      return;
    }
    shared.add(work);
    hosts.addAll(work.byHost.keySet());
    for (Distribution samples : work.byHost.values()) {
      for (Percentile percentile : Percentile.values()) {
        comparisons += percentile.isKnownFor(samples) ? 1 : 0;
      }
    }
  }

  /** Returns each slow host once, at the lowest percentile that shows it to be slow. */
  private List<SlowWork> slowHostsAt(Work work) {
    List<SlowWork> candidates = new ArrayList<>();
    for (Percentile percentile : Percentile.values()) {
      candidates.addAll(SlowWork.candidates(work, percentile));
    }
    Set<String> seen = new HashSet<>();
    candidates.removeIf(
        slow -> slow.chance * comparisons > Significance.FALSE_ALARMS || !seen.add(slow.host));
    return candidates;
  }
}
