# Every node reports the whole cluster, so "max by" makes one alert of their copies.
groups:
  - name: strait
    rules:
      - alert: StraitProcessAbended
        expr: max by (job, process) (strait_process_status{status="ABENDED"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.process }} has abended"
          description: "strait info {{ $labels.process }} shows the cause and the remedy."

      - alert: StraitProcessKeepsAbending
        expr: max by (job, process) (increase(strait_abends_total[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.process }} abends again after each restart"
          description: "See strait view report {{ $labels.process }}."

      - alert: StraitProcessNotGettingOn
        expr: max by (job, process) (strait_process_status{status=~"RETRYING|STARTING"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.process }} has been starting or retrying for 5 minutes"
          description: "strait info {{ $labels.process }} says what it waits for."

      - alert: StraitPlanFailed
        expr: max by (job, process) (strait_process_alarms{kind="PLAN"}) > 0
        labels: {severity: warning}
        annotations:
          summary: "The latest run of {{ $labels.process }} has failed"
          description: "strait view runs {{ $labels.process }} shows the step and its error."

      - alert: StraitTargetBehind
        expr: >
          max by (job, process) (strait_end_to_end_lag_seconds{kind=~"REPLICAT|PUMP"}) > 300
          unless max by (job, process) (strait_process_status{status="LOADING"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.process }} is {{ $value | humanizeDuration }} behind its source"
          description: "strait lag all shows which process holds it up."

      - alert: StraitRowsDiscarded
        expr: max by (job, process) (increase(strait_discards_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.process }} has discarded records"
          description: "See strait view discard {{ $labels.process }}, or view rejects for a mapping."

      - alert: StraitSourceKeepsLog
        expr: max by (job, process) (strait_source_retained_log_bytes) > 2 * 1024 ^ 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The source keeps {{ $value | humanize1024 }}B of log for {{ $labels.process }}"
          description: "Start, fix or delete the extract, or end the source's oldest open transaction."

      - alert: StraitTrailGrowing
        expr: max by (job, trail) (strait_trail_size_bytes) > 2 * 1024 ^ 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Trail {{ $labels.trail }} holds {{ $value | humanize1024 }}B"
          description: "strait info trail names the reader that holds up its purge."

      - alert: StraitFailover
        expr: max by (job) (increase(strait_failovers_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A node went without handing its work over"
          description: "strait view report mgr says which, and when."

      - alert: StraitNodeDown
        expr: up{job=~"strait.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: "It is down, out of the cluster, or cut off from the journal database."

      - alert: StraitClusterDown
        expr: max by (job) (up{job=~"strait.*"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node of {{ $labels.job }} can be scraped"
          description: "Look at the journal database first: without it nothing flows, and no token is accepted."
