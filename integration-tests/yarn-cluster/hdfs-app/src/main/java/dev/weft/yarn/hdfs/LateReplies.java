package dev.weft.yarn.hdfs;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.SocketFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.ProtobufRpcEngineCallback2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.tools.GetUserMappingsProtocol;
import org.apache.hadoop.tools.proto.GetUserMappingsProtocolProtos.GetGroupsForUserResponseProto;
import org.apache.hadoop.tools.proto.GetUserMappingsProtocolProtos.GetUserMappingsProtocolService;
import org.apache.hadoop.tools.protocolPB.GetUserMappingsProtocolClientSideTranslatorPB;
import org.apache.hadoop.tools.protocolPB.GetUserMappingsProtocolPB;
import org.apache.hadoop.tools.protocolPB.GetUserMappingsProtocolServerSideTranslatorPB;

/**
 * An RPC server that replies from another thread, as a router or a NameNode does, and its client.
 * The first argument is the delay in ms. Each other one is a user, who makes one call, and whose
 * name says how the server replies.
 */
public final class LateReplies implements GetUserMappingsProtocol {
  private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
  private final long delayMillis;

  private LateReplies(long delayMillis) {
    this.delayMillis = delayMillis;
  }

  public static void main(String[] arguments) throws IOException {
    Configuration configuration = new Configuration();
    Class<GetUserMappingsProtocolPB> protocol = GetUserMappingsProtocolPB.class;
    RPC.setProtocolEngine(configuration, protocol, ProtobufRpcEngine2.class);
    LateReplies replies = new LateReplies(Long.parseLong(arguments[0]));
    Server server =
        new RPC.Builder(configuration)
            .setProtocol(protocol)
            .setInstance(
                GetUserMappingsProtocolService.newReflectiveBlockingService(
                    new GetUserMappingsProtocolServerSideTranslatorPB(replies)))
            .setBindAddress("127.0.0.1")
            .build();
    server.start();
    for (int i = 1; i < arguments.length; i++) {
      call(server, arguments[i], configuration);
    }
    // There is one handler, so once it has taken this call it is done with the others.
    call(server, "last", configuration);
    server.stop();
    replies.later.shutdown();
  }

  private static void call(Server server, String user, Configuration configuration)
      throws IOException {
    GetUserMappingsProtocolPB proxy =
        RPC.getProxy(
            GetUserMappingsProtocolPB.class,
            RPC.getProtocolVersion(GetUserMappingsProtocolPB.class),
            server.getListenerAddress(),
            UserGroupInformation.createRemoteUser(user),
            configuration,
            SocketFactory.getDefault());
    try {
      new GetUserMappingsProtocolClientSideTranslatorPB(proxy).getGroupsForUser(user);
    } catch (IOException e) {
      System.out.println(user + " was refused");
    }
  }

  @Override
  public String[] getGroupsForUser(String user) {
    if (user.equals("aborted")) {
      Server.Call call = Server.getCurCall().get();
      call.postponeResponse();
      afterTheDelay(
          () -> {
            call.abortResponse(new IllegalStateException("the journal is gone"));
            return user;
          });
    } else if (!user.equals("last")) {
      defer(user, ProtobufRpcEngine2.Server.registerForDeferredResponse2());
    }
    return new String[0];
  }

  private void defer(String user, ProtobufRpcEngineCallback2 callback) {
    Runnable reply =
        user.startsWith("failed")
            ? () -> callback.error(new IllegalArgumentException("no such user"))
            : () -> callback.setResponse(GetGroupsForUserResponseProto.getDefaultInstance());
    if (user.endsWith("at-once")) {
      reply.run();
    } else {
      afterTheDelay(Executors.callable(reply));
    }
  }

  private void afterTheDelay(Callable<?> reply) {
    Future<?> unused = later.schedule(reply, delayMillis, MILLISECONDS);
  }
}
