# promtool test rules monitoring/alerts-test.yml
#
# Each test has a series that must raise the alert, beside others that must not.
rule_files: [alerts.yml]
tests:
  - name: one slow store among healthy and idle ones
    interval: 1m
    input_series:
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="slow", le="0.1"}', values: 0+0x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="slow", le="0.2"}', values: 0+100x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="slow", le="+Inf"}', values: 0+100x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="well", le="0.1"}', values: 0+100x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="well", le="+Inf"}', values: 0+100x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="idle", le="0.1"}', values: 0+0x20}
      - {series: 'yarn_nm_store_duration_seconds_bucket{instance="idle", le="+Inf"}', values: 9+0x20}
    alert_rule_test:
      - {eval_time: 9m, alertname: StateStoreSlow, exp_alerts: []}
      - eval_time: 15m
        alertname: StateStoreSlow
        exp_alerts:
          - exp_labels: {instance: slow}
            exp_annotations: {summary: State-store p99 on slow is 199ms}

  - name: a clogged dispatcher, but neither a short jam nor a long container
    interval: 1m
    input_series:
      - {series: 'yarn_event_oldest_seconds{instance="rm", dispatcher="RM Event dispatcher"}', values: 0+60x5}
      - {series: 'yarn_event_oldest_seconds{instance="rm", dispatcher="RM AM launcher"}', values: 0 0 0 0 45 0}
      - {series: 'yarn_event_oldest_seconds{instance="nm", dispatcher="NM container launcher"}', values: 0+60x5}
    alert_rule_test:
      - eval_time: 4m
        alertname: DispatcherClogged
        exp_alerts:
          - exp_labels: {instance: rm, dispatcher: RM Event dispatcher}
            exp_annotations: {summary: An event in RM Event dispatcher on rm has waited 4m 0s}

  - name: an application that waits, but not one that runs
    interval: 1m
    input_series:
      - {series: 'yarn_am_state_oldest_seconds{queue="root.a", state="SCHEDULED"}', values: 0+60x15}
      - {series: 'yarn_am_state_oldest_seconds{queue="root.b", state="RUNNING"}', values: 0+60x15}
    alert_rule_test:
      - {eval_time: 10m, alertname: ApplicationMasterWaiting, exp_alerts: []}
      - eval_time: 11m
        alertname: ApplicationMasterWaiting
        exp_alerts:
          - exp_labels: {queue: root.a}
            exp_annotations: {summary: An application in root.a has had no container for ten minutes}

  - name: a limit on AMs, but neither a full cluster nor tasks that wait
    interval: 1m
    input_series:
      - {series: 'yarn_wait_current{queue="root.a", cause="am_limit", for="am"}', values: 3+0x15}
      - {series: 'yarn_wait_current{queue="root.b", cause="cluster_full", for="am"}', values: 5+0x15}
      - {series: 'yarn_wait_current{queue="root.c", cause="user_limit", for="tasks"}', values: 5+0x15}
    alert_rule_test:
      - {eval_time: 9m, alertname: YarnApplicationsCannotStart, exp_alerts: []}
      - eval_time: 11m
        alertname: YarnApplicationsCannotStart
        exp_alerts:
          - exp_labels: {queue: root.a, cause: am_limit}
            exp_annotations: {summary: "3 applications cannot start: am_limit at root.a"}

  - name: a rule that has failed, but not one that has recovered
    interval: 1m
    input_series:
      - {series: 'weft_rule_state{instance="rm", rule="broken", state="failed"}', values: 0 1 1}
      - {series: 'weft_rule_state{instance="rm", rule="mended", state="failed"}', values: 1 0 0}
      - {series: 'weft_rule_state{instance="rm", rule="mended", state="recording"}', values: 0 1 1}
    alert_rule_test:
      - eval_time: 2m
        alertname: WeftRuleFailed
        exp_alerts:
          - exp_labels: {instance: rm, rule: broken, state: failed}
            exp_annotations: {summary: Rule broken failed on rm; status says why}

  - name: a receiver that keeps dropping, but not one that dropped once
    interval: 1m
    input_series:
      - {series: 'weft_receiver_dropped_total{instance="rm", receiver="otlp"}', values: 0+10x20}
      - {series: 'weft_receiver_dropped_total{instance="rm", receiver="file"}', values: 0+0x10 50+0x10}
    alert_rule_test:
      - eval_time: 14m
        alertname: WeftDropsTelemetry
        exp_alerts:
          - exp_labels: {instance: rm, receiver: otlp}
            exp_annotations: {summary: Receiver otlp on rm keeps dropping; status says why}
