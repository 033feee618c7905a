package dev.weft.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Builds {@code loopback.c}, for servers that no setting keeps on loopback. It needs cc. */
final class LoopbackLibrary implements Companion {
  private static final String SOURCE = "loopback.c";

  private final Path library;

  /** Has every JVM of the cluster preload it, those in containers too. */
  LoopbackLibrary(ClusterSpec spec) {
    library = spec.dir.resolve("conf/loopback.so");
    spec.environment.put("LD_PRELOAD", library.toString());
    spec.set("yarn.nodemanager.admin-env.LD_PRELOAD", library.toString());
    spec.file(SOURCE, ClusterSpec.resource(SOURCE));
  }

  @Override
  public void start(YarnCluster cluster) {
    try {
      Process compiler =
          new ProcessBuilder("cc", "-shared", "-fPIC", "-o", library.toString(), SOURCE)
              .directory(library.resolveSibling(".").toFile())
              .redirectErrorStream(true)
              .start();
      String said = new String(compiler.getInputStream().readAllBytes(), UTF_8);
      if (compiler.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("cannot build " + library + ":\n" + said);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("MapReduce needs a C compiler, as cc", e);
    }
  }
}
