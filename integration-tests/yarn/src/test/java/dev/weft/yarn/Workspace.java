package dev.weft.yarn;

import dev.weft.testing.Telemetry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new folder under target/clusters for one cluster, its rules and what Weft wrote. */
final class Workspace {
  private final Hadoop hadoop;
  private final Path folder;

  Workspace(String name, Hadoop hadoop) {
    this.hadoop = hadoop;
    try {
      Path clusters = Files.createDirectories(Path.of("target", "clusters").toAbsolutePath());
      folder = Files.createTempDirectory(clusters, name + "-" + hadoop + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ClusterSpec cluster() {
    return YarnCluster.of(hadoop, folder.resolve("cluster"));
  }

  /** Writes a rules file with these receivers, after one that {@link #telemetry} reads. */
  Path rules(String yaml, String... receivers) {
    String file = "{type: file, dir: '" + files() + "'}, ";
    return write("rules.yaml", yaml + "\nreceivers: [" + file + String.join(", ", receivers) + "]");
  }

  Path write(String name, String content) {
    try {
      return Files.writeString(folder.resolve(name), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The folder of the file receiver. */
  Path files() {
    return folder.resolve("telemetry");
  }

  Telemetry telemetry() {
    return Telemetry.read(files());
  }
}
