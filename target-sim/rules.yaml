# The simulator's counterpart of the yarn pack. It uses the pack's names, so explain, flow and
# report read its output as they would a cluster's.
service: simulator
interval: 1s

receivers:
  - type: console
    rows: 4
  - type: file
    dir: ${WEFT_OUT:-weft-out}

rules:
  - time: dev.weft.sim.nm.ContainerStore#{store,remove}*
    name: yarn.nm.store
    slow: 50ms
    stuck: 30s

  - time: org.fusesource.leveldbjni.internal.JniDB#write
    name: leveldb
    outermost: true

  # The proxies and the services implement the same interfaces.
  - trace: dev.weft.sim.protocol.{Client,Master,Node,Tracker}Protocol+#*
    name: rpc.client.call
    exclude: dev.weft.sim.{rm,nm}.*#*
    kind: client
    span: "{method}"
    carrier: arg0.headers
    error: error.remoteClass
    attributes:
      rpc.method: method
    sample:
      nodeHeartbeat: 0.01
      allocate: 0.01
      getApplicationReport: 0.01

  - trace:
      - dev.weft.sim.rm.ClientService#{submitApplication,getApplicationReport}
      - dev.weft.sim.rm.MasterService#*
      - dev.weft.sim.rm.TrackerService#*
      - dev.weft.sim.nm.NodeManager#startContainers
    name: rpc.server.call
    kind: server
    span: "{method}"
    carrier: arg0.headers
    attributes:
      rpc.method: method

  - flow: dev.weft.sim.event.Dispatcher#post
    name: yarn.event
    item: arg0
    attributes:
      dispatcher: this.name
      event.class: arg0.type.declaringClass.simpleName
      event.type: arg0.type
    to:
      method: dev.weft.sim.event.Dispatcher#dispatch
      attributes:
        handler: this.handlers[arg0.type.declaringClass].class.simpleName
    destination:
      method: dev.weft.sim.event.StateMachine#transition
      attributes:
        handler: this.operand.class.simpleName
    slow: 2s
    stuck: 30s

  - <<: &state-machine
      lifecycle: dev.weft.sim.event.StateMachine#transition
      id: this.operand.id
      state: this.current
      event: arg0.type
    name: yarn.app
    if:
      this.operand.class.simpleName: App
    end: [FINISHED, FAILED]
    failed: FAILED
    phases:
      "{NEW,SUBMITTED}": accepting
      "*_SAVING": {waiting: storing}
      ACCEPTED: starting
      RUNNING: running
    attributes:
      queue: this.operand.queue
      user: this.operand.user
    rollup: {queue: "."}
    details:
      yarn.app.name: this.operand.name
      yarn.app.submit_time: this.operand.submitTime

  - <<: *state-machine
    name: yarn.am
    if:
      this.operand.class.simpleName: Attempt
    root: this.operand.app.id
    parent:
      yarn.app: this.operand.app.id
    end: [FINISHED, FAILED]
    failed: FAILED
    phases:
      "{NEW,SUBMITTED}": accepting
      SCHEDULED: {waiting: waiting for a container}
      "*_SAVING": {waiting: storing}
      ALLOCATED: launching
      LAUNCHED: localizing and AM start-up
      RUNNING: running
    attributes:
      queue: this.operand.app.queue
      user: this.operand.app.user
    rollup: {queue: "."}
    details:
      yarn.am.container: this.operand.master.id
    intervals:
      allocation.delay: {from: SCHEDULED, to: ALLOCATED_SAVING}
      launch.delay: {from: ALLOCATED, to: [LAUNCHED, RUNNING]}
      register.delay: {from: LAUNCHED, to: RUNNING, after: ALLOCATED}
    notes:
      - method: dev.weft.sim.rm.Attempt#waitBecause
        id: this.id
        text: arg0
        in: SCHEDULED
    stuck: {SCHEDULED: 2s}

  - <<: *state-machine
    name: yarn.container
    if:
      this.operand.class.simpleName: Allocation
    root: this.operand.attempt.app.id
    parent:
      yarn.am: this.operand.attempt.id
    end: COMPLETED
    phases: {RUNNING: running, "*": launching}
    details:
      yarn.node: this.operand.node

  - <<: *state-machine
    name: yarn.nm.container
    if:
      this.operand.class.simpleName: Container
    root: this.operand.application
    parent:
      yarn.container: this.operand.id
    end: DONE
    phases: {"{NEW,SCHEDULED}": launching, LOCALIZING: {waiting: localizing}, RUNNING: running, "*": finishing}

  - dump: dev.weft.sim.rm.CapacityScheduler#handle
    name: yarn.scheduler
    every: 4s
    when: [yarn.am]
    deadline: 1s
    blocks:
      - title: "{this.class.simpleName}"
        of: this.root
        children: this.children
        values:
          Name: this.path
          State: this.state
          Capacity: this.capacity
          MaxCapacity: this.maxCapacity
          UsedCapacity: this.usedCapacity
          AbsoluteCapacity: this.absoluteCapacity
          AbsoluteMaxCapacity: this.absoluteMaxCapacity
          AbsoluteUsedCapacity: this.absoluteUsedCapacity
          ApplicationNumber: this.applicationNumber
          ResourceUsage: this.resourceUsage
          Containers: this.containers.get()
          Policy: this.policy | null
      - title: CapacityScheduler
        values:
          LastNodeUpdate: this.lastNodeUpdate
          LastAllocatedContainer:
            method: dev.weft.sim.rm.CapacityScheduler#start
            value: arg0.id
