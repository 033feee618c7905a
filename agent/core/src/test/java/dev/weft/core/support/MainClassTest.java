package dev.weft.core.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainClassTest {
  private static final String LAUNCHER = "org.springframework.boot.loader.launch.JarLauncher";
  private static final String FAT = "Main-Class: " + LAUNCHER + "\nStart-Class: shop.Shop\n";

  @TempDir Path folder;

  @Test
  void jarGoesByItsApplicationAndElseByItsMainClass() throws IOException {
    assertThat(MainClass.of("my app.jar --fast", "my app.jar", jar(FAT))).isEqualTo("shop.Shop");
    assertThat(MainClass.of("a.jar", "a.jar", jar("Main-Class: a.B\n"))).isEqualTo("a.B");
  }

  @Test
  void launcherOfAnUnpackedJarGoesByItsApplication() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("META-INF")).resolve("MANIFEST.MF"), FAT);

    assertThat(MainClass.of(LAUNCHER, ".", folder.toFile())).isEqualTo("shop.Shop");
  }

  @Test
  void classOnTheCommandLineWinsOverAnyManifest() throws IOException {
    assertThat(MainClass.of("shop.Tool now", "a.jar", jar(FAT))).isEqualTo("shop.Tool");
    assertThat(MainClass.of("my.module/shop.Tool", "", folder.toFile())).isEqualTo("shop.Tool");
  }

  private File jar(String manifest) throws IOException {
    Path jar = folder.resolve("made.jar");
    Path text = Files.writeString(folder.resolve("manifest"), manifest);
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    tool.run(System.out, System.err, "cfm", jar.toString(), text.toString());
    return jar.toFile();
  }
}
