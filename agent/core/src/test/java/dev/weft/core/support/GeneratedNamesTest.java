package dev.weft.core.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedNamesTest {
  @ParameterizedTest
  @CsvSource({
    "a.Host$$Lambda$12/1831932724, a.Host$$Lambda",
    "a.Host$$Lambda$12/0x0000000800c01230, a.Host$$Lambda",
    "a.Host$$Lambda/0x00007f3a2c000a00, a.Host$$Lambda",
    "a.Orders$$EnhancerBySpringCGLIB$$5e1f09ab, a.Orders",
    "a.Orders$$EnhancerByCGLIB$$1f$$FastClassByCGLIB$$2e, a.Orders",
    "a.Orders$$EnhancerByGuice$$1034567/0x0000000800c01230, a.Orders",
    "a.Orders$$SpringCGLIB$$0, a.Orders",
    "a.Shop$Orders$ByteBuddy$Xk2p9QwE$auxiliary$a81Jd0, a.Shop$Orders",
    "a.Orders$MockitoMock$1834, a.Orders",
    "a.Order$HibernateProxy$r4Tq, a.Order",
    "a.Order_$$_jvst3c1_0, a.Order",
    "jdk.proxy2.$Proxy17, $Proxy",
    "$Proxy0, $Proxy"
  })
  void generatedNameLosesWhatChanges(String name, String stable) {
    assertThat(GeneratedNames.stable(name)).isEqualTo(stable);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.Orders",
        "a.Orders$1",
        "a.Orders$Proxy1",
        "a.$ProxyFactory",
        "a.Rdd$$anonfun$map$1",
        "a.Rdd$$anon$2",
        "a.Rdd$$LambdaTools",
        "a.Main$run$$inlined$map$1"
      })
  void compilersNameIsKept(String name) {
    assertThat(GeneratedNames.isGenerated(name)).isFalse();
  }

  @Test
  void hiddenClassGoesByTheNameInItsClassFile() throws Exception {
    try (InputStream in = getClass().getResourceAsStream("GeneratedNamesTest.class")) {
      Class<?> hidden =
          MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), false).lookupClass();

      assertThat(GeneratedNames.of(hidden)).isEqualTo(getClass().getName());
      assertThat(GeneratedNames.simpleNameOf(hidden)).isEqualTo("GeneratedNamesTest");
    }
  }
}
