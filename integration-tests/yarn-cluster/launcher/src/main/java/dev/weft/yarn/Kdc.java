package dev.weft.yarn;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Hadoop's MiniKdc, and the settings that make every RPC authenticated and encrypted. */
final class Kdc implements Companion {
  private static final String DAEMON = "yarn/localhost";
  private static final String CLIENT = "alice";
  private static final String REALM = "@EXAMPLE.COM";

  private final Path folder;

  Kdc(ClusterSpec spec) {
    folder = spec.dir.resolve("conf");
    spec.set("hadoop.security.authentication", "kerberos")
        .set("hadoop.rpc.protection", "privacy")
        .file("kdc.properties", "kdc.bind.address=127.0.0.1\nkdc.port=" + Ports.free() + "\n");
    for (String prefix : List.of("yarn.resourcemanager", "yarn.nodemanager", "test.client")) {
      spec.set(prefix + ".keytab", folder.resolve("keytab").toString())
          .set(prefix + ".principal", (prefix.startsWith("yarn") ? DAEMON : CLIENT) + REALM);
    }
    for (Role role : Role.values()) {
      spec.jvmFlags(role, "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf"));
    }
  }

  @Override
  public void start(YarnCluster cluster) {
    List<String> main =
        List.of(
            "org.apache.hadoop.minikdc.MiniKdc",
            "conf",
            "conf/kdc.properties",
            "conf/keytab",
            DAEMON,
            CLIENT);
    Jvm kdc = cluster.run("kdc", List.of(), List.of(), main);
    Path stdout = kdc.logFile().resolveSibling("kdc.out");
    // It prints nothing before its keytab is whole.
    kdc.await("a keytab", () -> Files.exists(folder.resolve("keytab")) && isWritten(stdout));
  }

  private static boolean isWritten(Path file) {
    return file.toFile().length() > 0;
  }
}
