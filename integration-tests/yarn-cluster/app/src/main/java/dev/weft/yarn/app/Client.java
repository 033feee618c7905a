package dev.weft.yarn.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Takes commands on stdin, so that one JVM can submit many applications. A command is a line of
 * tab-separated words; its answer is a line on stdout, {@code ok VALUE} or {@code failed
 * EXCEPTION}.
 */
public final class Client {
  private final Map<String, YarnClient> clientsByUser = new HashMap<>();

  private Client() {}

  public static void main(String[] args) throws IOException {
    SecurityUtil.login(new YarnConfiguration(), "test.client.keytab", "test.client.principal");
    Client client = new Client();
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      System.out.println(client.answer(Arrays.asList(line.split("\t", -1))));
    }
  }

  private String answer(List<String> words) {
    try {
      return "ok " + run(words.get(0), new Options(words.subList(1, words.size())));
    } catch (Exception e) {
      return "failed " + e.toString().replaceAll("\\s+", " ");
    }
  }

  private Object run(String command, Options options)
      throws IOException, YarnException, InterruptedException, ExecutionException {
    YarnClient yarn = clientOf(options.text("user"));
    switch (command) {
      case "submit":
        return new Submission(yarn, options).submit();
      case "state":
        ApplicationReport report = yarn.getApplicationReport(application(options));
        return report.getYarnApplicationState() + " " + report.getFinalApplicationStatus();
      case "move":
        yarn.moveApplicationAcrossQueues(application(options), options.text("queue"));
        return "";
      case "kill":
        yarn.killApplication(application(options));
        return "";
      case "list":
        return yarn.getApplications().size();
      case "crowd":
        crowd(options.all("caller"), options.number("calls"));
        return "";
      default:
        throw new IllegalArgumentException("unknown command " + command);
    }
  }

  private void crowd(List<String> users, int calls)
      throws InterruptedException, ExecutionException {
    List<Callable<String>> callers = new ArrayList<>();
    for (String user : users) {
      YarnClient yarn = clientOf(user);
      callers.add(
          () -> {
            for (int i = 0; i < calls; i++) {
              yarn.getAllQueues();
            }
            return user;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(users.size());
    try {
      for (Future<String> caller : threads.invokeAll(callers)) {
        caller.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static ApplicationId application(Options options) {
    return ApplicationId.fromString(options.text("id"));
  }

  private YarnClient clientOf(String user) {
    return clientsByUser.computeIfAbsent(user, Client::connect);
  }

  private static YarnClient connect(String user) {
    PrivilegedAction<YarnClient> connect =
        () -> {
          YarnClient yarn = YarnClient.createYarnClient();
          yarn.init(new YarnConfiguration());
          yarn.start();
          return yarn;
        };
    // Under Kerberos a name proves nothing, so every call is made as the one who has logged in.
    return UserGroupInformation.isSecurityEnabled()
        ? connect.run()
        : UserGroupInformation.createRemoteUser(user).doAs(connect);
  }
}
