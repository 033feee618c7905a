package dev.weft.pitfalls;

import static dev.weft.pitfalls.Rules.EVERY_VERB;
import static dev.weft.pitfalls.Rules.calls;
import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.pitfalls.hosts.Libraries;
import dev.weft.pitfalls.hosts.ParallelLoading;
import dev.weft.pitfalls.hosts.PluginHost;
import dev.weft.testing.Alone;
import dev.weft.testing.Collector;
import dev.weft.testing.Fork;
import dev.weft.testing.Jdk;
import dev.weft.testing.Jdks;
import dev.weft.testing.Scratch;
import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Weft works under any class loader, holds none, and shares no library with the host. */
class ClassLoadingIT {
  @ParameterizedTest
  @MethodSource("oldestAndNewest")
  void everyVerbWorksUnderLoadersThatDelegateOnlyJavaAndAllAreCollected(Jdk jdk) {
    Fork host = jvm(PluginHost.class).on(jdk).withArguments(200).withRules(EVERY_VERB).runToExit();
    Telemetry seen = host.succeeded().telemetry();

    assertThat(host.stdout()).isEqualTo("0 alive\n");
    assertThat(seen.histogram("timed.duration").where("phase", "STARTED").count()).isEqualTo(200);
    assertThat(seen.spans().named("Plugin.run")).hasSize(200);
    assertThat(seen.histogram("flowed.wait").count()).isEqualTo(200);
    assertThat(seen.counter("lived.transitions").count()).isEqualTo(200);
  }

  @Test
  void privateFieldOfAClosedModuleIsRead() throws IOException {
    Path folder = Scratch.folder();
    Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module shop {}");
    Path source =
        Files.writeString(
            folder.resolve("Till.java"),
            """
            package shop;
            public class Till {
              private String owner = "ana";
              private void ring() {}
              public static void main(String[] arguments) { new Till().ring(); }
            }
            """);
    String[] compile = {"-d", folder + "/shop", descriptor.toString(), source.toString()};
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, compile))
        .isZero();

    Telemetry seen =
        jvm("--module=shop/shop.Till")
            .withFlags("--module-path=" + folder + "/shop")
            .withRules("rules: [{time: shop.Till#ring, attributes: {owner: this.owner}}]")
            .run();

    assertThat(seen.histogram("method.duration").where("owner", "ana").count()).isEqualTo(1);
  }

  @Test
  void subtypeSelectorLoadsNothingAndHindersNoParallelLoading() throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    classes.put("tree/Unneeded.class", ClassFiles.ofVersion("tree/Unneeded", 52));
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= 255; i++) {
      String parent = i == 1 ? "java/lang/Object" : "tree/N" + i / 2;
      classes.put(
          "tree/N" + i + ".class", ClassFiles.runnable("tree/N" + i, parent, "tree/Unneeded"));
      names.add("tree.N" + i);
    }

    Fork host =
        jvm(ParallelLoading.class)
            .withArguments(Jars.of(classes))
            .withArguments(names.toArray())
            .withRules("rules: [time: 'tree.N1+#{run,take}']")
            .runToExit();

    assertThat(host.succeeded().stdout().lines()).containsExactlyInAnyOrderElementsOf(names);
    assertThat(calls(host.telemetry())).isEqualTo(8 * 255);
  }

  @Test
  @Alone
  void hostAndWeftEachKeepTheirOwnLibraries() {
    Map<String, String> expected =
        Map.of(
            "net.bytebuddy.ByteBuddy", "byte-buddy.jar",
            "org.yaml.snakeyaml.Yaml", "snakeyaml.jar",
            "okhttp3.OkHttpClient", "okhttp.jar",
            "io.opentelemetry.api.OpenTelemetry", "opentelemetry-api.jar",
            "org.HdrHistogram.Histogram", "absent",
            "io.opentelemetry.sdk.resources.Resource", "absent",
            "dev.weft.api.Receiver", "absent",
            "packs/yarn.yaml", "0 copies");
    Path[] olderVersions =
        Jars.libraries(
            "byte-buddy",
            "snakeyaml",
            "okhttp",
            "okio",
            "opentelemetry-api",
            "opentelemetry-context");

    try (Collector collector = Collector.http()) {
      String rules = "rules: [trace: '**.Work#call']\nreceivers: [" + collector.receiver() + "]";
      try (Fork host =
          jvm(Libraries.class)
              .withClassPath(olderVersions)
              .withArguments(expected.keySet().toArray())
              .withRules(rules)
              .start()) {
        collector.await(seen -> seen.spans().size() == 1);

        String printed = host.finish().succeeded().stdout();
        expected.forEach(
            (name, origin) -> assertThat(printed).contains(name + " " + origin + "\n"));
      }
    }
  }

  static List<Jdk> oldestAndNewest() {
    List<Jdk> installed = Jdks.among(8, 25);
    return installed.isEmpty() ? List.of(Jdks.current()) : installed;
  }
}
