# Alerts on the metrics of Weft's yarn pack. The thresholds are starting points.
#
# A histogram shows only what has finished, so the alerts for a daemon that hangs use the "oldest"
# gauges. A quantile is asked of the classic buckets and of the native histogram, whichever is there.
groups:
  - name: weft
    rules:
      - alert: StateStoreSlow
        expr: >
          (histogram_quantile(0.99,
            sum by (le, instance) (rate(yarn_nm_store_duration_seconds_bucket[5m])))
          or histogram_quantile(0.99,
            sum by (instance) (rate(yarn_nm_store_duration_seconds[5m])))) > 0.1
        for: 10m
        annotations:
          summary: "State-store p99 on {{ $labels.instance }} is {{ $value | humanizeDuration }}"

      # A launch lasts as long as its container does.
      - alert: DispatcherClogged
        expr: >
          max by (instance, dispatcher)
            (yarn_event_oldest_seconds{dispatcher!="NM container launcher"}) > 30
        for: 2m
        annotations:
          summary: >-
            An event in {{ $labels.dispatcher }} on {{ $labels.instance }}
            has waited {{ $value | humanizeDuration }}

      - alert: ApplicationMasterWaiting
        expr: max by (queue) (yarn_am_state_oldest_seconds{state="SCHEDULED"}) > 600
        annotations:
          summary: "An application in {{ $labels.queue }} has had no container for ten minutes"

      # A full cluster is left out: on a busy one it is the normal state.
      - alert: YarnApplicationsCannotStart
        expr: sum by (queue, cause) (yarn_wait_current{for="am", cause!="cluster_full"}) > 0
        for: 10m
        annotations:
          summary: "{{ $value }} applications cannot start: {{ $labels.cause }} at {{ $labels.queue }}"

      - alert: WeftRuleFailed
        expr: weft_rule_state{state="failed"} == 1
        annotations:
          summary: "Rule {{ $labels.rule }} failed on {{ $labels.instance }}; status says why"

      - alert: WeftDropsTelemetry
        expr: sum by (instance, receiver) (rate(weft_receiver_dropped_total[5m])) > 0
        for: 10m
        annotations:
          summary: "Receiver {{ $labels.receiver }} on {{ $labels.instance }} keeps dropping; status says why"
