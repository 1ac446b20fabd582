# For `promtool test rules`, with a sample a minute. Each rule fires for the server "ill" and not for "well", and is
# silent at another time: too early, or long after.

rule_files: [../../../deploy/prometheus/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="detent", instance="ill"}', values: 1 0x9}
      - {series: 'up{job="detent", instance="well"}', values: 1 0 1x8}
      - {series: 'up{job="other", instance="ill"}', values: 0x9}
    alert_rule_test:
      - {alertname: DetentDown, eval_time: 1m, exp_alerts: []}
      - alertname: DetentDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: critical}
            exp_annotations: {summary: "ill cannot be scraped"}

  - interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="detent", instance="ill"}', values: 0+60x9}
      - {series: 'process_start_time_seconds{job="detent", instance="well"}', values: 0 60x9}
      - {series: 'detent_build_info{job="detent", instance="ill", version="1"}', values: 1x9}
      - {series: 'detent_build_info{job="detent", instance="well", version="1"}', values: 1x9}
      - {series: 'process_start_time_seconds{job="other", instance="ill"}', values: 0+60x9}
    alert_rule_test:
      - {alertname: DetentRestarting, eval_time: 2m, exp_alerts: []}
      - alertname: DetentRestarting
        eval_time: 3m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "ill has started 3 times in 15 minutes"}

  - interval: 1m
    input_series:
      - {series: 'detent_worker_stalled{job="detent", instance="ill", worker="3"}', values: 0 1x9}
      - {series: 'detent_worker_stalled{job="detent", instance="well", worker="3"}', values: 0x9}
    alert_rule_test:
      - {alertname: DetentWorkerStalled, eval_time: 1m, exp_alerts: []}
      - alertname: DetentWorkerStalled
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: critical, worker: "3"}
            exp_annotations: {summary: "Worker 3 of ill has stopped ticking"}

  - interval: 1m
    input_series:
      - {series: 'detent_skipped_ticks_total{job="detent", instance="ill"}', values: 0+30x20}
      - {series: 'detent_skipped_ticks_total{job="detent", instance="well"}', values: 0 500x20}
    alert_rule_test:
      - {alertname: DetentSkippingTicks, eval_time: 5m, exp_alerts: []}
      - alertname: DetentSkippingTicks
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: critical}
            exp_annotations: {summary: "Worlds on ill are running slower than real time"}

  - interval: 1m
    input_series:
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="ill", le="0.016384"}', values: 0+950x20}
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="well", le="0.016384"}', values: 0+995x20}
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="ill", le="0.032768"}', values: 0+1000x20}
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="well", le="0.032768"}', values: 0+1000x20}
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="ill", le="+Inf"}', values: 0+1000x20}
      - {series: 'detent_tick_lateness_seconds_bucket{job="detent", instance="well", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: DetentTicksLate, eval_time: 10m, exp_alerts: []}
      - alertname: DetentTicksLate
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "Over 1% of ticks on ill begin a 60 Hz period late"}

  - interval: 1m
    input_series:
      - {series: 'detent_world_faults_total{job="detent", instance="ill"}', values: 0 1x20}
      - {series: 'detent_world_faults_total{job="detent", instance="well"}', values: 4x20}
    alert_rule_test:
      - {alertname: DetentWorldFaulted, eval_time: 15m, exp_alerts: []}
      - alertname: DetentWorldFaulted
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "A world on ill was rolled back and paused"}

  - interval: 1m
    input_series:
      - {series: 'detent_refusals_total{job="detent", instance="ill", reason="overloaded"}', values: 0 1x20}
      - {series: 'detent_refusals_total{job="detent", instance="well", reason="overloaded"}', values: 4x20}
      - {series: 'detent_refusals_total{job="detent", instance="well", reason="no_seat"}', values: 0+9x20}
    alert_rule_test:
      - {alertname: DetentRefusingWorlds, eval_time: 15m, exp_alerts: []}
      - alertname: DetentRefusingWorlds
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning, reason: overloaded}
            exp_annotations: {summary: "ill was too busy to take a world"}

  - interval: 1m
    input_series:
      - {series: 'detent_connections{job="detent", instance="ill"}', values: 95x9}
      - {series: 'detent_connections{job="detent", instance="well"}', values: 85x9}
      - {series: 'detent_max_connections{job="detent", instance="ill"}', values: 100x9}
      - {series: 'detent_max_connections{job="detent", instance="well"}', values: 100x9}
    alert_rule_test:
      - {alertname: DetentNearConnectionLimit, eval_time: 4m, exp_alerts: []}
      - alertname: DetentNearConnectionLimit
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "ill is at 95% of its limit on connections"}

  - interval: 1m
    input_series:
      - {series: 'detent_worlds{job="detent", instance="ill", state="running"}', values: 50x9}
      - {series: 'detent_worlds{job="detent", instance="well", state="running"}', values: 50x9}
      - {series: 'detent_worlds{job="detent", instance="ill", state="paused"}', values: 45x9}
      - {series: 'detent_worlds{job="detent", instance="well", state="paused"}', values: 35x9}
      - {series: 'detent_max_worlds{job="detent", instance="ill"}', values: 100x9}
      - {series: 'detent_max_worlds{job="detent", instance="well"}', values: 100x9}
    alert_rule_test:
      - {alertname: DetentNearWorldLimit, eval_time: 4m, exp_alerts: []}
      - alertname: DetentNearWorldLimit
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "ill is at 95% of its limit on worlds"}

  - interval: 1m
    input_series:
      - {series: 'detent_disconnects_total{job="detent", instance="ill", reason="unauthenticated"}', values: 0+600x20}
      - {series: 'detent_disconnects_total{job="detent", instance="well", reason="unauthenticated"}', values: 0+30x20}
    alert_rule_test:
      - {alertname: DetentRejectingTokens, eval_time: 10m, exp_alerts: []}
      - alertname: DetentRejectingTokens
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning, reason: unauthenticated}
            exp_annotations: {summary: "ill rejects more than a token a second"}

  - interval: 1m
    input_series:
      - {series: 'detent_checkpoint_age_seconds{job="detent", instance="ill"}', values: 4+60x9}
      - {series: 'detent_checkpoint_age_seconds{job="detent", instance="well"}', values: 4x9}
    alert_rule_test:
      - {alertname: DetentCheckpointsStale, eval_time: 1m, exp_alerts: []}
      - alertname: DetentCheckpointsStale
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: critical}
            exp_annotations: {summary: "ill has changes that have waited over a minute for the disk"}

  - interval: 1m
    input_series:
      - {series: 'detent_storage_errors_total{job="detent", instance="ill", kind="checkpoint"}', values: 0 1x20}
      - {series: 'detent_storage_errors_total{job="detent", instance="well", kind="checkpoint"}', values: 4x20}
      - {series: 'detent_storage_errors_total{job="detent", instance="well", kind="recording"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: DetentCheckpointErrors, eval_time: 15m, exp_alerts: []}
      - alertname: DetentCheckpointErrors
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning, kind: checkpoint}
            exp_annotations: {summary: "ill failed to write a checkpoint"}

  - interval: 1m
    input_series:
      - {series: 'detent_storage_errors_total{job="detent", instance="ill", kind="recording"}', values: 0 1x20}
      - {series: 'detent_storage_errors_total{job="detent", instance="well", kind="recording"}', values: 4x20}
      - {series: 'detent_storage_errors_total{job="detent", instance="well", kind="checkpoint"}', values: 0+1x20}
    alert_rule_test:
      - {alertname: DetentRecordingErrors, eval_time: 15m, exp_alerts: []}
      - alertname: DetentRecordingErrors
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning, kind: recording}
            exp_annotations: {summary: "ill failed to write a recording"}

  - interval: 1m
    input_series:
      - {series: 'detent_damaged_checkpoints_total{job="detent", instance="ill"}', values: 1x70}
      - {series: 'detent_damaged_checkpoints_total{job="detent", instance="well"}', values: 0x70}
      - {series: 'process_start_time_seconds{job="detent", instance="ill"}', values: 0x70}
      - {series: 'process_start_time_seconds{job="detent", instance="well"}', values: 0x70}
    alert_rule_test:
      - {alertname: DetentDamagedCheckpoint, eval_time: 61m, exp_alerts: []}
      - alertname: DetentDamagedCheckpoint
        eval_time: 1m
        exp_alerts:
          - exp_labels: {job: detent, instance: ill, severity: warning}
            exp_annotations: {summary: "ill set a damaged checkpoint aside when it started"}
