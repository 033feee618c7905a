package dev.weft.benchmarks.resourcemanager;

/** What a ResourceManager's Weft is asked to measure. */
enum Rules {
  /** No agent at all. */
  NONE(""),
  WHOLE_PACK("include: [yarn]"),
  LIFECYCLES("include: [yarn-lifecycles]"),
  /** The methods that the pack weaves on a heartbeat's way, timed with no path read. */
  STOPWATCHES(
      """
      rules:
        - time:
            - org.apache.hadoop.ipc.Server$RpcCall#run
            - org.apache.hadoop.yarn.event.AsyncDispatcher$GenericEventHandler#handle
            - org.apache.hadoop.yarn.event.AsyncDispatcher#dispatch
            - org.apache.hadoop.yarn.event.EventDispatcher#handle
            - org.apache.hadoop.yarn.state.StateMachineFactory$InternalStateMachine#doTransition
            - org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler#handle
      """);

  final String yaml;

  Rules(String yaml) {
    this.yaml = yaml;
  }
}
