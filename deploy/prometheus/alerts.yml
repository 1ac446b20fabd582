# Prometheus's alert rules for detentd. docs/monitoring.md says what to do about each.

groups:
  - name: detent-ticks
    rules:
      - alert: DetentDown
        expr: up{job=~"detent.*"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"

      - alert: DetentRestarting
        expr: changes(process_start_time_seconds[15m]) >= 3 and on (job, instance) detent_build_info
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has started {{ $value }} times in 15 minutes"

      - alert: DetentWorkerStalled
        expr: detent_worker_stalled == 1
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "Worker {{ $labels.worker }} of {{ $labels.instance }} has stopped ticking"

      - alert: DetentSkippingTicks
        expr: rate(detent_skipped_ticks_total[2m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Worlds on {{ $labels.instance }} are running slower than real time"

      - alert: DetentTicksLate
        expr: histogram_quantile(0.99, rate(detent_tick_lateness_seconds_bucket[5m])) > 0.0167
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of ticks on {{ $labels.instance }} begin a 60 Hz period late"

      - alert: DetentWorldFaulted
        expr: increase(detent_world_faults_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A world on {{ $labels.instance }} was rolled back and paused"

  - name: detent-capacity
    rules:
      - alert: DetentRefusingWorlds
        expr: increase(detent_refusals_total{reason="overloaded"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} was too busy to take a world"

      - alert: DetentNearConnectionLimit
        expr: detent_connections / detent_max_connections > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of its limit on connections"

      - alert: DetentNearWorldLimit
        expr: sum without (state) (detent_worlds) / detent_max_worlds > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is at {{ $value | humanizePercentage }} of its limit on worlds"

      - alert: DetentRejectingTokens
        expr: rate(detent_disconnects_total{reason="unauthenticated"}[5m]) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} rejects more than a token a second"

  - name: detent-storage
    rules:
      - alert: DetentCheckpointsStale
        expr: detent_checkpoint_age_seconds > 60
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has changes that have waited over a minute for the disk"

      - alert: DetentCheckpointErrors
        expr: increase(detent_storage_errors_total{kind="checkpoint"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} failed to write a checkpoint"

      - alert: DetentRecordingErrors
        expr: increase(detent_storage_errors_total{kind="recording"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} failed to write a recording"

      # Damage is found before the first scrape, so there is no increase to see.
      - alert: DetentDamagedCheckpoint
        expr: detent_damaged_checkpoints_total > 0 and time() - process_start_time_seconds < 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} set a damaged checkpoint aside when it started"
