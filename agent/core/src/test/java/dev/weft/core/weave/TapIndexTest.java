package dev.weft.core.weave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.core.runtime.Plan;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TapIndexTest {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Component {}

  @Component
  @Retention(RetentionPolicy.RUNTIME)
  @interface Service {}

  @Retention(RetentionPolicy.RUNTIME)
  @interface Timed {}

  @interface NotKept {}

  interface Closer {
    @Timed
    void close();
  }

  interface Store<T> extends Closer {
    void put(T item);
  }

  @Service
  static class Base implements Store<String> {
    @Override
    public void put(String item) {}

    @Timed
    public void put(byte[] key, Map.Entry<String, String> entry) {}

    @Override
    public void close() {}
  }

  static class Child extends Base {
    @Override
    public void put(String item) {}

    @Timed
    @NotKept
    Runnable other() {
      return () -> {};
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          time: "**$Base#put" => Base.put/1 Base.put/2
          time: "**$Base#put(java.lang.String)" => Base.put/1
          time: "**$Base#put(byte[], Map.Entry<String, String>)" => Base.put/2
          time: "**$Base#put(byte[], ..)" => Base.put/2
          time: "**$Base+#put(*)" => Base.put/1 Child.put/1
          time: "**$Store+#*" => Base.put/1 Base.close/0 Child.put/1
          time: "**$Store+#put(Object)" => Base.put/1 Child.put/1
          time: "**$Child#*" => Child.put/1 Child.other/0
          time: "**${Base,Child}#{new,close}" => Base.new/0 Base.close/0 Child.new/0
          time: "**$Base+#*", exclude: "**$Store#*" => Base.put/2 Child.other/0
          time: "**$Child#*", exclude: "**$Store#put" => Child.other/0
          time: "**$Base+#put", exclude: "**$Base#*" => Child.put/1
          time: "**$Base#*", if: {method: c*} => Base.close/0
          time: "**$Base#*", if: {service: other} => nothing
          time: "**#@Timed" => Base.put/2 Child.other/0
          time: "**#@dev.weft.**$Timed put(byte[], ..)" => Base.put/2
          time: "**#@{Other, Tim*} o*" => Child.other/0
          time: "**#@org.other.Timed" => nothing
          time: "**#@NotKept" => nothing
          time: "@Service#close" => Base.close/0
          time: "@Component dev.**#@Timed" => Base.put/2
          time: "@Service **+#put(*)" => Base.put/1 Child.put/1
          time: "@Timed **#*" => nothing
          time: "**$Store+#@Timed" => Base.close/0
          time: "**$Child#*", exclude: "**#@Timed" => Child.put/1
          time: "dev.*.TapIndexTest$Base#*" => nothing
          """)
  void selects(String rule, String expected) throws IOException {
    Path file = Files.writeString(folder.resolve("rules.yaml"), "rules: [{" + rule + "}]");
    Plan plan = Plan.inspect(file.toString(), "test");
    assertThat(plan.faults()).isEmpty();
    TapIndex index = new TapIndex(plan.probes().get(0).taps());
    Supertypes types = new Supertypes(new LoaderSource(getClass().getClassLoader()));

    List<String> selected = new ArrayList<>();
    for (Class<?> type : List.of(Store.class, Base.class, Child.class)) {
      for (Match match : index.match(types.read(type.getName()), false, types)) {
        selected.add(
            type.getSimpleName()
                + "."
                + match.method().name()
                + "/"
                + match.method().parameterTypes().size());
      }
    }

    assertThat(selected.isEmpty() ? "nothing" : String.join(" ", selected)).isEqualTo(expected);
  }
}
