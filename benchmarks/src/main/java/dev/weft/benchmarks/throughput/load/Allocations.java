package dev.weft.benchmarks.throughput.load;

import dev.weft.benchmarks.harness.Ledger;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;

/** An unmanaged ApplicationMaster that always wants more, and gives back all that it gets. */
final class Allocations implements FlatOut {
  private static final int HEARTBEAT_MILLIS = 100;
  private static final Resource SIZE = Resource.newInstance(1024, 1);

  private final Ledger ledger;
  private final ApplicationMasterProtocol scheduler;
  private List<ContainerId> held = List.of();
  private int responseId;

  Allocations(String name, Configuration conf, Ledger ledger)
      throws IOException, InterruptedException, YarnException {
    this.ledger = ledger;
    UserGroupInformation user = UserGroupInformation.createRemoteUser(name);
    Token token = submit(connect(user, conf, ApplicationClientProtocol.class));
    Text service = ClientRMProxy.getAMRMTokenService(conf);
    user.addToken(ConverterUtils.convertFromYarn(token, service));
    scheduler = connect(user, conf, ApplicationMasterProtocol.class);
    scheduler.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", -1, ""));
  }

  @Override
  public void once() throws IOException, InterruptedException, YarnException {
    ResourceRequest ask =
        ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY, SIZE, 2000);
    AllocateResponse response =
        scheduler.allocate(AllocateRequest.newInstance(responseId, 0, List.of(ask), held, null));
    responseId = response.getResponseId();
    held = response.getAllocatedContainers().stream().map(Container::getId).toList();
    ledger.add(Ledger.Count.CONTAINERS, held.size());
    Thread.sleep(HEARTBEAT_MILLIS);
  }

  /** Returns the token with which its master may register. */
  private static Token submit(ApplicationClientProtocol client)
      throws IOException, InterruptedException, YarnException {
    ApplicationSubmissionContext application =
        Records.newRecord(ApplicationSubmissionContext.class);
    application.setApplicationId(
        client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId());
    application.setUnmanagedAM(true);
    application.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    client.submitApplication(SubmitApplicationRequest.newInstance(application));
    var request = GetApplicationReportRequest.newInstance(application.getApplicationId());
    while (true) {
      Token token = client.getApplicationReport(request).getApplicationReport().getAMRMToken();
      if (token != null) {
        return token;
      }
      Thread.sleep(HEARTBEAT_MILLIS);
    }
  }

  private static <T> T connect(UserGroupInformation user, Configuration conf, Class<T> protocol)
      throws IOException, InterruptedException {
    PrivilegedExceptionAction<T> connect = () -> ClientRMProxy.createRMProxy(conf, protocol);
    return user.doAs(connect);
  }
}
