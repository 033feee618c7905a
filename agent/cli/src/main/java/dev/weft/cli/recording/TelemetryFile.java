package dev.weft.cli.recording;

import dev.weft.api.Signal;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;

/** A file that may hold telemetry. Once it has been read through, it knows of which signals. */
final class TelemetryFile {
  private static final int BUFFER = 1 << 16;

  final Path path;
  final String name;
  final long size;
  private final Set<Signal> signals = EnumSet.noneOf(Signal.class);
  private boolean readThrough;

  TelemetryFile(Path path, String name, long size) {
    this.path = path;
    this.name = name;
    this.size = size;
  }

  /** Its text, unpacked if it is gzip. The progress is told of the bytes on disk. */
  InputStream open(LongConsumer progress) throws IOException {
    InputStream bytes =
        new BufferedInputStream(new Counted(Files.newInputStream(path), progress), BUFFER);
    try {
      bytes.mark(2);
      int magic = bytes.read() | bytes.read() << 8;
      bytes.reset();
      return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(bytes, BUFFER) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  void found(Signal signal) {
    signals.add(signal);
  }

  void markReadThrough() {
    readThrough = true;
  }

  boolean hasTelemetry() {
    return !signals.isEmpty();
  }

  boolean mayHold(Set<Signal> wanted) {
    return !readThrough || !Collections.disjoint(signals, wanted);
  }

  /** The {@code file} receiver gives such a name to a file with one signal of one JVM. */
  boolean isNamedByAReceiver() {
    return name.matches("(?i).*\\.(metrics|traces|logs)\\.jsonl(\\.gz)?");
  }

  private static final class Counted extends FilterInputStream {
    private final LongConsumer progress;

    Counted(InputStream bytes, LongConsumer progress) {
      super(bytes);
      this.progress = progress;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      progress.accept(Math.max(0, count));
      return count;
    }
  }
}
