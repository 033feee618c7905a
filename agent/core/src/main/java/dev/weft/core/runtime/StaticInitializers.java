package dev.weft.core.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;

/**
 * Runs the static initializers of the classes that hold Weft's state, while the heap has room. One
 * that first ran on a full heap or stack would leave its class broken, and these classes cannot be
 * loaded anew as the receivers can.
 *
 * <p>The build of the jar lists them, since searching it would take 5 MB of each host's heap.
 */
final class StaticInitializers {
  private static final String LIST = "/static-initializers.txt";

  private StaticInitializers() {}

  static void runAll() {
    InputStream list = StaticInitializers.class.getResourceAsStream(LIST);
    if (list == null) {
      return;
    }
    try (BufferedReader names = new BufferedReader(new InputStreamReader(list, UTF_8))) {
      for (String name = names.readLine(); name != null; name = names.readLine()) {
        Class.forName(name);
      }
    } catch (IOException | ClassNotFoundException e) {
      // The jar has been overwritten in place, and the classes start when they are first used.
    }
  }
}
