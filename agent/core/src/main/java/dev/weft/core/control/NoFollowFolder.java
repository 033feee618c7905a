package dev.weft.core.control;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A folder whose entries are reached without following links. On Linux it is held open, so it stays
 * the same folder whatever another user renames or puts in its place.
 */
public final class NoFollowFolder implements Closeable {
  private final Path path;
  private final @Nullable SecureDirectoryStream<Path> held;

  private NoFollowFolder(Path path, @Nullable SecureDirectoryStream<Path> held) {
    this.path = path;
    this.held = held;
  }

  /** Opens a path that the caller trusts: links in it are followed. */
  @SuppressWarnings("StreamResourceLeak") // Closed with the folder.
  public static NoFollowFolder open(Path path) throws IOException {
    DirectoryStream<Path> stream = Files.newDirectoryStream(path);
    if (stream instanceof SecureDirectoryStream) {
      return new NoFollowFolder(path, (SecureDirectoryStream<Path>) stream);
    }
    stream.close();
    return new NoFollowFolder(path, null);
  }

  public Path path() {
    return path;
  }

  public NoFollowFolder folder(String name) throws IOException {
    Path child = path.resolve(name);
    // Opening a named pipe would block.
    if (!attributes(name).readAttributes().isDirectory()) {
      throw new NotDirectoryException(child.toString());
    }
    return new NoFollowFolder(
        child, held == null ? null : held.newDirectoryStream(Paths.get(name), NOFOLLOW_LINKS));
  }

  /** A file that this creates is owner-only. */
  public SeekableByteChannel file(String name, OpenOption... options) throws IOException {
    Set<OpenOption> all = new HashSet<>(Arrays.asList(options));
    all.add(NOFOLLOW_LINKS);
    FileAttribute<?> mode =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    return held == null
        ? Files.newByteChannel(path.resolve(name), all, mode)
        : held.newByteChannel(Paths.get(name), all, mode);
  }

  public PosixFileAttributeView attributes() {
    return held == null
        ? Files.getFileAttributeView(path, PosixFileAttributeView.class, NOFOLLOW_LINKS)
        : held.getFileAttributeView(PosixFileAttributeView.class);
  }

  public PosixFileAttributeView attributes(String name) {
    return held == null
        ? Files.getFileAttributeView(
            path.resolve(name), PosixFileAttributeView.class, NOFOLLOW_LINKS)
        : held.getFileAttributeView(Paths.get(name), PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }

  /** Removes a file or an empty folder. False when it is gone already, or is not ours to remove. */
  public boolean remove(String name) {
    try {
      if (held == null) {
        Files.delete(path.resolve(name));
      } else if (attributes(name).readAttributes().isDirectory()) {
        held.deleteDirectory(Paths.get(name));
      } else {
        held.deleteFile(Paths.get(name));
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    if (held != null) {
      held.close();
    }
  }
}
