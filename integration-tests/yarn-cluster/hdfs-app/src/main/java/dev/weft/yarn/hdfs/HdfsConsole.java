package dev.weft.yarn.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.NameNodeProxiesClient;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.retry.AsyncCallHandler;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.ipc.Client;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.util.concurrent.AsyncGet;

/** Takes lines of "USER COMMAND ARGUMENT.." from stdin, and logs "done: LINE" after each. */
public final class HdfsConsole {
  private static final int CALLS_AT_ONCE = 50;

  private final Configuration configuration = new Configuration();
  private final URI uri = FileSystem.getDefaultUri(configuration);

  private HdfsConsole() {}

  public static void main(String[] arguments) throws Exception {
    HdfsConsole console = new HdfsConsole();
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      console.run(line.split(" ", -1));
      System.err.println("done: " + line);
    }
  }

  private void run(String[] words) throws Exception {
    CallerContext.setCurrent(new CallerContext.Builder("job-of-" + words[0]).build());
    DistributedFileSystem files =
        (DistributedFileSystem) FileSystem.get(uri, configuration, words[0]);
    switch (words[1]) {
      case "mkdirs":
        for (int i = 0; i < Integer.parseInt(words[3]); i++) {
          files.mkdirs(new Path(words[2] + i));
        }
        break;
      case "copy":
        writeAndRead(files, new Path(words[2]), new byte[Integer.parseInt(words[3])]);
        break;
      case "roll":
        readWhileTheEditLogRolls(files);
        break;
      case "flood":
        floodUntilRefused(words[0]);
        break;
      default:
        throw new IllegalArgumentException(words[1]);
    }
  }

  private static void writeAndRead(FileSystem files, Path file, byte[] bytes) throws IOException {
    try (FSDataOutputStream out = files.create(file)) {
      out.write(bytes);
      out.hsync();
    }
    try (InputStream in = files.open(file)) {
      IOUtils.readFully(in, bytes, 0, bytes.length);
    }
  }

  /** The NameNode holds its write lock while it syncs the old segment. */
  private static void readWhileTheEditLogRolls(DistributedFileSystem files) throws Exception {
    FutureTask<Long> roll = new FutureTask<>(files::rollEdits);
    new Thread(roll).start();
    while (!roll.isDone()) {
      files.getFileStatus(new Path("/"));
    }
    roll.get();
  }

  /** Its calls are asynchronous, and each fails: the file is missing, or the server is busy. */
  private void floodUntilRefused(String user) throws Exception {
    ClientProtocol nameNode =
        NameNodeProxiesClient.createNonHAProxyWithClientProtocol(
            new InetSocketAddress(uri.getHost(), uri.getPort()),
            configuration,
            UserGroupInformation.createRemoteUser(user),
            false,
            new AtomicBoolean());
    Client.setAsynchronousMode(true);
    for (boolean refused = false; !refused; ) {
      List<AsyncGet<Object, Exception>> replies = new ArrayList<>();
      for (int i = 0; i < CALLS_AT_ONCE; i++) {
        nameNode.setPermission("/missing", FsPermission.getDefault());
        replies.add(AsyncCallHandler.getAsyncReturn());
      }
      for (AsyncGet<Object, Exception> reply : replies) {
        refused |= wasRefused(reply);
      }
    }
    Client.setAsynchronousMode(false);
  }

  /** A server that backs off also hangs up, which fails the other calls in various ways. */
  private static boolean wasRefused(AsyncGet<Object, Exception> reply) {
    try {
      reply.get(1, TimeUnit.MINUTES);
    } catch (Exception e) {
      return !StringUtils.stringifyException(e).contains("FileNotFoundException");
    }
    throw new IllegalStateException("a missing file was changed");
  }
}
