package dev.weft.benchmarks.history;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/** What a receiver's one plain file of some kind gains from now on. */
final class Growth {
  /** The same lines, as they were written and as the receiver's gzip makes them. */
  record Size(double plain, double compressed) {
    Size times(double factor) {
      return new Size(plain * factor, compressed * factor);
    }

    Size plus(Size other) {
      return new Size(plain + other.plain, compressed + other.compressed);
    }
  }

  private final Path folder;
  private final String glob;
  private final long before;

  Growth(Path folder, String glob) throws IOException {
    this.folder = folder;
    this.glob = glob;
    before = bytesIn(folder, glob);
  }

  static long bytesIn(Path folder, String glob) throws IOException {
    long bytes = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
      for (Path file : files) {
        bytes += Files.size(file);
      }
    }
    return bytes;
  }

  Size soFar() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    long plain = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob);
        OutputStream gzip = new GZIPOutputStream(compressed)) {
      for (Path file : files) {
        try (InputStream in = Files.newInputStream(file)) {
          in.skipNBytes(before);
          plain += in.transferTo(gzip);
        }
      }
    }
    return new Size((double) plain, compressed.size());
  }
}
