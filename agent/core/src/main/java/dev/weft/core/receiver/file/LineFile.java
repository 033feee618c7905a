package dev.weft.core.receiver.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weft.api.DeliveryException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files of one signal, one after another. A line is written whole or taken back. The file is
 * open only during a write, and one that was removed, replaced or cut is left for a new one.
 */
final class LineFile {
  /** The JDK copies each write to a direct buffer, which counts against the host's limit. */
  private static final int LARGEST_WRITE = 64 * 1024;

  private final Folder folder;
  private final FileNames names;
  private final String signal;

  private int count;
  private @Nullable Path path;
  private @Nullable Object identity;
  private long size;

  LineFile(Folder folder, FileNames names, String signal) {
    this.folder = folder;
    this.names = names;
    this.signal = signal;
  }

  /** Moves on to a new file if this one is full, and returns the number of the one now in use. */
  int rotate() throws DeliveryException {
    if (size >= folder.fileSize) {
      path = null;
    }
    try {
      current();
    } catch (IOException e) {
      throw folder.failure(e);
    }
    return count;
  }

  void append(byte[] line) throws DeliveryException {
    try (FileChannel channel = FileChannel.open(current(), WRITE, NOFOLLOW_LINKS)) {
      try {
        for (int at = 0; at < line.length; ) {
          at +=
              channel.write(
                  ByteBuffer.wrap(line, at, Math.min(LARGEST_WRITE, line.length - at)), size + at);
        }
      } catch (IOException | OutOfMemoryError e) {
        channel.truncate(size);
        throw e;
      }
      size += line.length;
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  private Path current() throws IOException {
    if (path != null && isAsLeft(path)) {
      return path;
    }
    folder.create();
    Path next;
    do {
      next = folder.path.resolve(names.name(++count, signal));
    } while (!folder.createFile(next));
    identity = attributes(next).fileKey();
    size = 0;
    path = next;
    return next;
  }

  private boolean isAsLeft(Path file) {
    try {
      BasicFileAttributes now = attributes(file);
      return now.size() == size && Objects.equals(now.fileKey(), identity);
    } catch (IOException e) {
      return false;
    }
  }

  private static BasicFileAttributes attributes(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }
}
