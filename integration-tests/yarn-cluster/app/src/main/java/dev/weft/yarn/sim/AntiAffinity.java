package dev.weft.yarn.sim;

import java.util.Collections;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;

/** A request for containers that may not share a node. Hadoop 2 must not load this class. */
final class AntiAffinity {
  private static final String TAG = "apart";

  private AntiAffinity() {}

  static void addTo(AllocateRequest request, Priority priority, int count, Resource size) {
    SchedulingRequest apart =
        SchedulingRequest.newBuilder()
            .priority(priority)
            .allocationTags(Collections.singleton(TAG))
            .resourceSizing(ResourceSizing.newInstance(count, size))
            .placementConstraintExpression(
                PlacementConstraints.targetNotIn(
                        PlacementConstraints.NODE,
                        PlacementConstraints.PlacementTargets.allocationTag(TAG))
                    .build())
            .build();
    request.setSchedulingRequests(Collections.singletonList(apart));
  }
}
