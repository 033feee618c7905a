package dev.weft.core.runtime;

import dev.weft.api.ReceiverFactory;
import dev.weft.api.Span;
import dev.weft.core.export.ReceiverTypes;
import dev.weft.core.hadoop.Metrics2ReceiverFactory;
import dev.weft.core.hadoop.RpcClientCarrier;
import dev.weft.core.hadoop.RpcServerCarrier;
import dev.weft.core.probe.Probe;
import dev.weft.core.probe.Services;
import dev.weft.core.probe.carry.CarryProbe;
import dev.weft.core.probe.dump.DumpProbe;
import dev.weft.core.probe.flow.FlowProbe;
import dev.weft.core.probe.lifecycle.LifecycleProbe;
import dev.weft.core.probe.measure.MeasureProbe;
import dev.weft.core.probe.time.TimeProbe;
import dev.weft.core.probe.trace.Carrier;
import dev.weft.core.probe.trace.TraceProbe;
import dev.weft.core.probe.wait.WaitProbe;
import dev.weft.core.receiver.console.ConsoleReceiverFactory;
import dev.weft.core.receiver.file.FileReceiverFactory;
import dev.weft.core.receiver.otlp.OtlpReceiverFactory;
import dev.weft.core.receiver.prometheus.PrometheusReceiverFactory;
import dev.weft.core.rules.BeanNames;
import dev.weft.core.rules.Rule;
import dev.weft.core.support.OtelEnvironment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one place that names every verb, carrier and built-in receiver. */
final class Catalog {
  static final List<String> VERBS =
      Arrays.asList("time", "trace", "measure", "flow", "carry", "lifecycle", "dump", "wait");

  private Catalog() {}

  static Probe probeFor(Rule rule, Services services) {
    switch (rule.verb()) {
      case "time":
        return new TimeProbe(rule, services);
      case "trace":
        return new TraceProbe(rule, services, new Carriers());
      case "measure":
        return new MeasureProbe(rule, services);
      case "flow":
        return new FlowProbe(rule, services);
      case "carry":
        return new CarryProbe(rule, services);
      case "lifecycle":
        return new LifecycleProbe(rule, services);
      case "dump":
        return new DumpProbe(rule, services);
      case "wait":
        return new WaitProbe(rule, services);
      default:
        throw new AssertionError(rule.verb());
    }
  }

  static ReceiverTypes receiverTypes(
      Supplier<List<BeanNames>> beanNames, Function<String, @Nullable Class<?>> loadedHostClass) {
    return new ReceiverTypes(
        Arrays.<ReceiverFactory>asList(
            new OtlpReceiverFactory(),
            new PrometheusReceiverFactory(),
            new FileReceiverFactory(),
            new ConsoleReceiverFactory(),
            new Metrics2ReceiverFactory(beanNames, loadedHostClass)));
  }

  static String defaultReceiverType() {
    return OtlpReceiverFactory.isConfiguredBy(OtelEnvironment.ofThisJvm()) ? "otlp" : "console";
  }

  private static final class Carriers implements Carrier.Catalog {
    @Override
    public @Nullable Carrier create(String name, Probe probe, Span.Kind kind) {
      if (!name.equals("hadoop-rpc")) {
        return null;
      }
      return kind == Span.Kind.CLIENT ? new RpcClientCarrier(probe) : new RpcServerCarrier(probe);
    }
  }
}
