package dev.weft.core.export;

import dev.weft.api.Receiver;
import dev.weft.core.support.Modules;
import dev.weft.core.support.WeftLoader;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Loads one plug-in, which sees the JDK and the receiver API, and nothing else of Weft or its host.
 */
final class PluginLoader extends URLClassLoader implements WeftLoader {
  private static final String API_PACKAGE = "dev.weft.api.";

  PluginLoader(URL jar) {
    super(new URL[] {jar}, Modules.PLATFORM_LOADER);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // Weft's copy of the API wins over one that the plug-in bundles.
    return name.startsWith(API_PACKAGE)
        ? Class.forName(name, false, Receiver.class.getClassLoader())
        : super.loadClass(name, resolve);
  }
}
