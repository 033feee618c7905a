package dev.weft.pitfalls;

import static dev.weft.pitfalls.LiveChanges.attach;
import static dev.weft.pitfalls.LiveChanges.detach;
import static dev.weft.pitfalls.LiveChanges.reload;
import static dev.weft.testing.Jvm.jvm;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testing.Fork;
import dev.weft.testing.Histogram;
import dev.weft.testing.InSuite;
import dev.weft.testing.Jdks;
import dev.weft.testing.Suite;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Spring binds a request by the names of parameters, and puts its beans behind CGLIB proxies. */
@InSuite(Suite.CI)
class SpringBootIT {
  private static final String RULES =
      "rules: [{time: ['shop.*#get*', 'org.springframework.web.method.support.*#*'], name: %s}]";

  /** Spring reads an endpoint's names at its first request, so each step has a fresh endpoint. */
  private static final String SHOP =
      """
      package shop;
      import org.springframework.boot.*;
      import org.springframework.boot.autoconfigure.*;
      import org.springframework.cache.annotation.*;
      import org.springframework.web.bind.annotation.*;

      @SpringBootApplication @EnableCaching
      public class Shop {
        public static void main(String[] arguments) {
          var context = SpringApplication.run(Shop.class, arguments);
          System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
        }
      }

      @org.springframework.stereotype.Service
      class Prices {
        @Cacheable(cacheNames = "prices", key = "#sku")
        public String getPrice(String sku) { return sku + " costs 3"; }
      }

      @RestController
      class Orders {
        private final Prices prices;
        Orders(Prices prices) { this.prices = prices; }
        @GetMapping("/before") String getBefore(@RequestParam String sku) { return prices.getPrice(sku); }
        @GetMapping("/attached") String getAttached(@RequestParam String sku) { return prices.getPrice(sku); }
        @GetMapping("/reloaded") String getReloaded(@RequestParam String sku) { return prices.getPrice(sku); }
        @GetMapping("/detached") String getDetached(@RequestParam String sku) { return prices.getPrice(sku); }
      }
      """;

  @Test
  void endpointsAnswerAfterAttachReloadAndDetachAndAProxiedCallCountsOnce() throws IOException {
    Path[] spring = Jars.springBoot();
    try (Fork shop =
        jvm("shop.Shop")
            .on(Jdks.require(17))
            .withClassPath(Javac.compile("-parameters --release 17", SHOP, spring))
            .withClassPath(spring)
            .withArguments("--server.address=127.0.0.1", "--server.port=0")
            .start()) {
      String port = shop.awaitStdout("port ").replace("port ", "");

      assertAnswers(port, "before");
      attach(shop, RULES.formatted("first"));
      assertAnswers(port, "attached");
      reload(shop, RULES.formatted("second"));
      assertAnswers(port, "reloaded");
      detach(shop);
      assertAnswers(port, "detached");

      Histogram own =
          shop.telemetry()
              .histogram("second.duration")
              .where(series -> series.attribute("code.function.name").startsWith("shop."));
      assertThat(own.values("code.function.name"))
          .containsExactly("shop.Orders.getReloaded", "shop.Prices.getPrice");
      assertThat(own.count()).isEqualTo(2);
    }
  }

  private static void assertAnswers(String port, String step) throws IOException {
    URI uri = URI.create("http://127.0.0.1:%s/%s?sku=%s".formatted(port, step, step));
    try (InputStream body = uri.toURL().openStream()) {
      assertThat(new String(body.readAllBytes(), StandardCharsets.UTF_8))
          .isEqualTo(step + " costs 3");
    }
  }
}
