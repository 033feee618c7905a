package dev.weft.core.probe.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MapHeadersTest {
  public static final class MultiValued extends HashMap<String, List<String>> {
    private static final long serialVersionUID = 1;

    public void set(String name, String value) {
      put(name, List.of(value));
    }
  }

  @Test
  void mapOfListsIsWrittenThroughItsOwnMethodWhetherOrNotItIsEmpty() throws Exception {
    MultiValued headers = new MultiValued();
    HeaderAccess access = HeaderAccess.of(headers);

    access.write(headers, "traceparent", "first");
    assertThat(access.canWrite(headers)).isTrue();
    access.write(headers, "traceparent", "second");

    assertThat(headers).isEqualTo(Map.of("traceparent", List.of("second")));
  }

  @Test
  void mapOfListsWithNoSuchMethodIsLeftAlone() {
    Map<String, List<String>> headers = new HashMap<>(Map.of("accept", List.of("*/*")));

    assertThat(HeaderAccess.of(headers).canWrite(headers)).isFalse();
  }
}
