package dev.weft.core.support;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Finds the application's own main class, behind Spring Boot's launcher if it has one. */
public final class MainClass {
  private static final String BOOT_LAUNCHERS = "org.springframework.boot.loader.";

  private MainClass() {}

  /**
   * Takes the properties {@code sun.java.command} and {@code java.class.path}, and the class path's
   * first entry as this process can reach it. Returns an empty name when there is none to find.
   */
  public static String of(String command, String classPath, File firstEntry) {
    boolean isJar =
        !classPath.isEmpty() && (command + " ").startsWith(classPath + " ") && firstEntry.isFile();
    String launched = isJar ? inManifest(firstEntry, "Main-Class") : command.split(" ", 2)[0];
    String started =
        isJar || launched.startsWith(BOOT_LAUNCHERS) ? inManifest(firstEntry, "Start-Class") : "";
    // With --module, the command is module/class.
    return started.isEmpty() ? launched.substring(launched.lastIndexOf('/') + 1) : started;
  }

  public static String ofThisJvm() {
    String classPath = System.getProperty("java.class.path", "");
    File first = new File(classPath.split(File.pathSeparator, 2)[0]).getAbsoluteFile();
    return of(System.getProperty("sun.java.command", ""), classPath, first);
  }

  private static String inManifest(File jarOrFolder, String key) {
    try {
      Manifest manifest = manifestOf(jarOrFolder);
      String name = manifest == null ? null : manifest.getMainAttributes().getValue(key);
      return name == null ? "" : name.trim();
    } catch (IOException e) {
      return "";
    }
  }

  private static @Nullable Manifest manifestOf(File jarOrFolder) throws IOException {
    if (jarOrFolder.isDirectory()) {
      try (InputStream in = new FileInputStream(new File(jarOrFolder, JarFile.MANIFEST_NAME))) {
        return new Manifest(in);
      }
    }
    try (JarFile jar = new JarFile(jarOrFolder, false)) {
      return jar.getManifest();
    }
  }
}
