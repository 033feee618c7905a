package dev.weft.pitfalls;

import static dev.weft.testing.Jvm.jvm;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jdks;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Proxies and lambdas from real generators name no series, and make no call count twice. */
class GeneratedClassesIT {
  private static final String FUNCTION = "code.function.name";

  private static final String HOST =
      """
      package shop;
      import java.lang.reflect.Proxy;
      import net.bytebuddy.ByteBuddy;
      import net.bytebuddy.implementation.*;
      import static net.bytebuddy.matcher.ElementMatchers.named;

      public class Host {
        public interface Orders { void load(); }
        interface Local { void load(); }
        public static class Store implements Orders { public void load() {} }

        static void run(String how, Orders orders) { orders.load(); }

        static Orders extend(Class<?> type, Implementation how) throws Exception {
          return (Orders) new ByteBuddy().subclass(type).method(named("load")).intercept(how)
              .make().load(Host.class.getClassLoader()).getLoaded().getConstructor().newInstance();
        }

        static Object proxy(Class<?> type, Runnable behind) {
          return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
              (proxy, method, arguments) -> {
                if (method.getName().equals("toString")) return "a proxy";
                behind.run();
                return null;
              });
        }

        public static void main(String[] arguments) throws Exception {
          Store store = new Store();
          run("lambda", store::load);
          run("jdk", (Orders) proxy(Orders.class, store::load));
          run("subclass", extend(Store.class, SuperMethodCall.INSTANCE));
          run("remote", (Orders) proxy(Orders.class, () -> {}));
          run("stub", extend(Orders.class, StubMethod.INSTANCE));
          ((Local) proxy(Local.class, () -> {})).load();
        }
      }
      """;

  private static final String RULES =
      """
      rules:
        - {time: 'shop.**#load', name: by.package}
        - {time: 'shop.Host$Orders+#*', name: by.interface}
        - {time: 'shop.Host$Store+#*', name: by.class}
        - {time: 'shop.Host$Store$ByteBuddy$*#load', name: by.name}
        - time: shop.Host#run
          name: values
          attributes:
            how: arg0
            simple: arg1.class.simpleName
            full: arg1.class.name
            type: arg1.getClass()
          details: {text: arg1}
          slow: 0ms
      """;

  static List<Jdk> jdks() {
    return Jdks.among(8, 17);
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void namesAreStableAndEachCallCountsOnce(Jdk jdk) throws IOException {
    Path byteBuddy = Jars.library("byte-buddy");
    Fork host =
        jvm("shop.Host")
            .on(jdk)
            .withClassPath(Javac.compile("--release 8", HOST, byteBuddy), byteBuddy)
            .withRules(RULES)
            .runToExit()
            .succeeded();

    Telemetry seen = host.telemetry();
    Map<String, Long> ofStore = Map.of("shop.Host$Store.load", 3L);
    assertThat(counts(seen.histogram("by.package.duration"))).isEqualTo(ofStore);
    assertThat(counts(seen.histogram("by.class.duration"))).isEqualTo(ofStore);
    assertThat(counts(seen.histogram("by.interface.duration")))
        .isEqualTo(Map.of("shop.Host$Store.load", 3L, "shop.Host$Orders.load", 2L));
    assertThat(counts(seen.histogram("by.name.duration")))
        .isEqualTo(Map.of("shop.Host$Store.load", 1L));

    Histogram values = seen.histogram("values.duration");
    assertThat(values.values("full"))
        .containsExactly("shop.Host$$Lambda", "shop.Host$Orders", "shop.Host$Store")
        .isEqualTo(values.values("type"));
    assertThat(values.where("how", "jdk").values("simple")).containsExactly("Orders");
    assertThat(values.where("how", "subclass").values("simple")).containsExactly("Store");
    assertThat(values.where("how", "lambda").values("simple")).containsExactly("Host$$Lambda");
    assertThat(seen.spans().values("text"))
        .containsExactly("a proxy", "shop.Host$$Lambda", "shop.Host$Orders", "shop.Host$Store");
  }

  private static Map<String, Long> counts(Histogram calls) {
    return calls.values(FUNCTION).stream()
        .collect(toMap(function -> function, function -> calls.where(FUNCTION, function).count()));
  }
}
