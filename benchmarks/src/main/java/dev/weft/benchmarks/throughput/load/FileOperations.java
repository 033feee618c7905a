package dev.weft.benchmarks.throughput.load;

import dev.weft.benchmarks.harness.Ledger;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Eight users who each make a folder, read it eight times, and delete it. */
public final class FileOperations {
  private static final int USERS = 8;
  private static final int READS = 8;

  private FileOperations() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Configuration conf = new Configuration();
    Ledger ledger = Ledger.inherited();
    for (int user = 0; user < USERS; user++) {
      FileSystem files = FileSystem.get(FileSystem.getDefaultUri(conf), conf, "user" + user);
      Path folder = new Path("/work/user" + user + "/folder");
      FlatOut.repeat(
          ledger,
          () -> {
            files.mkdirs(folder);
            for (int i = 0; i < READS; i++) {
              files.getFileStatus(folder);
            }
            files.delete(folder, true);
            ledger.add(Ledger.Count.CALLS, READS + 2);
          });
    }
  }
}
