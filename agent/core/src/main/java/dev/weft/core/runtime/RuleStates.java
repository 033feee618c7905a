package dev.weft.core.runtime;

import dev.weft.api.Attributes;
import dev.weft.core.control.RuleStatus;
import dev.weft.core.control.RuleStatus.State;
import dev.weft.core.metrics.Counter;
import dev.weft.core.metrics.Descriptor;
import dev.weft.core.metrics.Gauge;
import dev.weft.core.metrics.Instrument;
import dev.weft.core.metrics.Key;
import dev.weft.core.metrics.Registry;
import dev.weft.core.path.Value;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.Tap;
import dev.weft.core.weave.Weaver;
import dev.weft.core.weave.Weaving;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Works out how each rule is doing, for {@code status} and for the {@code weft.rule.*} metrics. */
final class RuleStates {
  private static final int MAX_SERIES_PER_RULE = 100;

  private final Weaver weaver;
  private final Registry registry;
  private final Map<Probe, Published> published = new ConcurrentHashMap<>();

  RuleStates(Weaver weaver, Registry registry) {
    this.weaver = weaver;
    this.registry = registry;
  }

  static RuleStatus faulty(String name, String fault) {
    return new RuleStatus(name, "", State.FAILED, fault, 0, 0, 0, 0, Collections.emptyList(), 0);
  }

  RuleStatus status(Probe probe) {
    List<String> problems = weavingProblems(probe);
    for (Value value : probe.rule().paths().all()) {
      if (value.failures() > 0) {
        problems.add(value + " failed " + value.failures() + " times: " + value.lastFailure());
      }
    }
    for (Map.Entry<String, Long> drop : probe.drops().entrySet()) {
      problems.add(drop.getValue() + " " + drop.getKey());
    }
    if (probe.health().lastError() != null) {
      problems.add("the last error inside Weft was " + probe.health().lastError());
    }
    problems.addAll(probe.advice());
    State state = state(probe);
    String reason = "";
    if (state == State.WAITING) {
      List<String> loaded = weaver.loadedClassesOf(probe.taps().get(0));
      reason =
          loaded.isEmpty()
              ? "no class that it selects has been loaded"
              : loaded.get(0)
                  + " is loaded, but declares no method that the rule selects; check shows what would match";
    } else if (state != State.RECORDING) {
      reason = state == State.FAILED ? problems.get(0) : "no call has been measured yet";
    }
    if (state != State.RECORDING && probe.rule().hint() != null) {
      reason += ". " + probe.rule().hint();
    }
    return new RuleStatus(
        probe.rule().name(),
        probe.rule().verb(),
        state,
        reason,
        allMethods(probe),
        probe.calls(),
        probe.series(),
        pathFailures(probe),
        problems,
        probe.health().cpuSeconds());
  }

  /** How many methods the verb's own selectors have woven. */
  int methods(Probe probe) {
    return methods(probe.taps().get(0));
  }

  void publish(Probe probe) {
    Published metrics = published.get(probe);
    if (metrics == null) {
      metrics = new Published(registry, probe.rule().name());
      published.put(probe, metrics);
    }
    metrics.state.series(new Key().add(state(probe).name().toLowerCase(Locale.ROOT))).add(1);
    metrics.advance(metrics.pathFailures, new Key(), pathFailures(probe));
    for (Map.Entry<String, Long> drop : probe.drops().entrySet()) {
      metrics.advance(metrics.dropped, new Key().add(drop.getKey()), drop.getValue());
    }
  }

  void forget(Probe probe) {
    Published metrics = published.remove(probe);
    if (metrics != null) {
      metrics.state.close();
      metrics.pathFailures.close();
      metrics.dropped.close();
    }
  }

  private State state(Probe probe) {
    if (probe.calls() > 0 && allMethods(probe) > 0) {
      return State.RECORDING;
    } else if (methods(probe) > 0) {
      return State.WOVEN;
    }
    return weavingProblems(probe).isEmpty() ? State.WAITING : State.FAILED;
  }

  private int allMethods(Probe probe) {
    int methods = 0;
    for (Tap tap : probe.taps()) {
      methods += tap.isImplied() ? 0 : methods(tap);
    }
    return methods;
  }

  private int methods(Tap tap) {
    Weaving weaving = weaver.weavingOf(tap);
    return weaving == null ? 0 : weaving.methods();
  }

  private List<String> weavingProblems(Probe probe) {
    List<String> problems = new ArrayList<>();
    for (Tap tap : probe.taps()) {
      Weaving weaving = weaver.weavingOf(tap);
      if (weaving != null) {
        problems.addAll(weaving.problems());
      }
    }
    return problems;
  }

  private static long pathFailures(Probe probe) {
    long failures = 0;
    for (Value value : probe.rule().paths().all()) {
      failures += value.failures();
    }
    return failures;
  }

  private static final class Published {
    final Instrument<Gauge> state;
    final Instrument<Counter> pathFailures;
    final Instrument<Counter> dropped;
    final Map<Counter, Long> counted = new HashMap<>();

    Published(Registry registry, String ruleName) {
      Attributes rule = Attributes.of("rule", ruleName);
      state =
          new Instrument<>(
              registry,
              Descriptor.gauge("weft.rule.state", "{state}", "1 for the state that a rule is in."),
              rule,
              Collections.singletonList("state"),
              MAX_SERIES_PER_RULE);
      pathFailures =
          new Instrument<>(
              registry,
              Descriptor.counter(
                  "weft.rule.path.failures", "{failure}", "Paths that could not be read."),
              rule,
              Collections.emptyList(),
              MAX_SERIES_PER_RULE);
      dropped =
          new Instrument<>(
              registry,
              Descriptor.counter("weft.rule.dropped", "{item}", "What a rule's bounds left out."),
              rule,
              Collections.singletonList("reason"),
              MAX_SERIES_PER_RULE);
    }

    void advance(Instrument<Counter> instrument, Key key, long total) {
      if (total > 0) {
        Counter counter = instrument.series(key);
        Long before = counted.put(counter, total);
        counter.add(total - (before == null ? 0 : before));
      }
    }
  }
}
