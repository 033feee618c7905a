package dev.weft.benchmarks.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A real recording, which is copied under new ids to make a large one. */
final class Seed {
  private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");
  private static final int HOSTS = 250;

  private final Map<String, String> textByName = new TreeMap<>();
  private final SortedSet<String> applications = new TreeSet<>();
  private final String cluster;

  Seed(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        try (InputStream bytes = Files.newInputStream(file)) {
          InputStream text = name.endsWith(".gz") ? new GZIPInputStream(bytes) : bytes;
          textByName.put(name.replace(".gz", ""), new String(text.readAllBytes(), UTF_8));
        }
      }
    }
    for (String text : textByName.values()) {
      APPLICATION.matcher(text).results().forEach(found -> applications.add(found.group()));
    }
    cluster = applications.first().split("_", -1)[1];
  }

  long bytes() {
    return textByName.values().stream().mapToLong(String::length).sum();
  }

  int applications() {
    return applications.size();
  }

  String firstApplicationOf(int copy) {
    return renamed(applications.first(), copy);
  }

  void copyTo(Path folder, int copy) throws IOException {
    Path own = Files.createDirectories(folder.resolve("cluster" + copy));
    for (Map.Entry<String, String> file : textByName.entrySet()) {
      String text =
          renamed(file.getValue(), copy)
              .replace(valueOf("service.instance.id"), valueOf("service.instance.id") + copy + "-")
              .replace(valueOf("host.name"), valueOf("host.name") + "node" + copy % HOSTS + ".");
      for (String application : applications) {
        text = text.replace(traceIdOf(application), traceIdOf(renamed(application, copy)));
      }
      Files.writeString(own.resolve(file.getKey()), text);
    }
  }

  private String renamed(String text, int copy) {
    return text.replace("_" + cluster + "_", "_" + (Long.parseLong(cluster) + copy) + "_");
  }

  private static String valueOf(String attribute) {
    return "\"" + attribute + "\",\"value\":{\"stringValue\":\"";
  }

  /** As every release of the agent derives it. */
  private static String traceIdOf(String root) {
    return "%016x%016x".formatted(hash(1, root), hash(2, root));
  }

  private static long hash(long salt, String text) {
    long hash = 0xcbf29ce484222325L ^ salt;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    hash = (hash ^ (hash >>> 30)) * 0xbf58476d1ce4e5b9L;
    hash = (hash ^ (hash >>> 27)) * 0x94d049bb133111ebL;
    return hash ^ (hash >>> 31);
  }
}
