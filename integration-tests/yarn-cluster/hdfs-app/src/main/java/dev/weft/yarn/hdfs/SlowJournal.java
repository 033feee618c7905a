package dev.weft.yarn.hdfs;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.Storage;
import org.apache.hadoop.hdfs.server.common.StorageInfo;
import org.apache.hadoop.hdfs.server.namenode.EditLogInputStream;
import org.apache.hadoop.hdfs.server.namenode.EditLogOutputStream;
import org.apache.hadoop.hdfs.server.namenode.FSEditLogOp;
import org.apache.hadoop.hdfs.server.namenode.JournalManager;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;

/**
 * Plays a slow disk, as a second entry in {@code dfs.namenode.edits.dir}. It keeps no edits. Each
 * sync takes as many milliseconds as the file at its URI's path says at that moment.
 */
public final class SlowJournal implements JournalManager {
  private final Path delayFile;

  /** Hadoop finds the constructor by these parameters. */
  public SlowJournal(Configuration configuration, URI uri, NamespaceInfo namespace) {
    delayFile = Paths.get(uri.getPath());
  }

  @Override
  public EditLogOutputStream startLogSegment(long transaction, int layout) throws IOException {
    return new Segment();
  }

  private final class Segment extends EditLogOutputStream {
    Segment() throws IOException {}

    @Override
    protected void flushAndSync(boolean durable) throws IOException {
      try {
        Thread.sleep(Long.parseLong(Files.readAllLines(delayFile).get(0)));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }

    @Override
    public void write(FSEditLogOp edit) {}

    @Override
    public void writeRaw(byte[] bytes, int offset, int length) {}

    @Override
    public void create(int layout) {}

    @Override
    public void setReadyToFlush() {}

    @Override
    public void abort() {}

    @Override
    public void close() {}
  }

  @Override
  public boolean hasSomeData() {
    return false;
  }

  @Override
  public boolean canRollBack(StorageInfo current, StorageInfo previous, int layout) {
    return false;
  }

  @Override
  public long getJournalCTime() {
    return 0;
  }

  @Override
  public void selectInputStreams(
      Collection<EditLogInputStream> streams, long from, boolean inProgress, boolean durable) {}

  @Override
  public void format(NamespaceInfo namespace, boolean force) {}

  @Override
  public void finalizeLogSegment(long first, long last) {}

  @Override
  public void setOutputBufferCapacity(int size) {}

  @Override
  public void recoverUnfinalizedSegments() {}

  @Override
  public void purgeLogsOlderThan(long transaction) {}

  @Override
  public void discardSegments(long transaction) {}

  @Override
  public void doPreUpgrade() {}

  @Override
  public void doUpgrade(Storage storage) {}

  @Override
  public void doFinalize() {}

  @Override
  public void doRollback() {}

  @Override
  public void close() {}
}
