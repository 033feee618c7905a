package dev.weft.core.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Runs the static initializers of the classes that hold Weft's state, while the heap has room. One
 * that first ran on a full heap or stack would leave its class broken, and these classes cannot be
 * loaded anew as the receivers can.
 */
final class StaticInitializers {
  private static final String FOLDER = "META-INF/weft/";
  private static final String[] INCLUDED = {"dev/weft/api/", "dev/weft/core/"};

  /** These would load their libraries, which a JVM may never need. */
  private static final String[] LEFT_OUT = {
    "dev/weft/core/control/",
    "dev/weft/core/weave/",
    "dev/weft/core/receiver/encoding/",
    "dev/weft/core/receiver/otlp/",
    "dev/weft/core/receiver/prometheus/"
  };

  private StaticInitializers() {}

  static void runAll() {
    try (ZipFile jar = new ZipFile(jar())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String file = entry.getName();
        if (isIn(INCLUDED, file) && !isIn(LEFT_OUT, file) && hasInitializer(jar, entry)) {
          Class.forName(file.substring(FOLDER.length(), file.lastIndexOf('.')).replace('/', '.'));
        }
      }
    } catch (IOException | URISyntaxException | ClassNotFoundException e) {
      // The jar has been moved or replaced, and the classes start when they are first used.
    }
  }

  private static File jar() throws URISyntaxException {
    return new File(
        StaticInitializers.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static boolean isIn(String[] packages, String file) {
    for (String name : packages) {
      if (file.startsWith(name, FOLDER.length())) {
        return file.endsWith(".class");
      }
    }
    return false;
  }

  private static boolean hasInitializer(ZipFile jar, ZipEntry entry) throws IOException {
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(bytes);
    }
    return new String(bytes, ISO_8859_1).contains("<clinit>");
  }
}
