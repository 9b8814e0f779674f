# Run with: promtool test rules alerts_test.yml
# The clock starts at 0, so a lock that ends at 1800 ends after 30 minutes.
rule_files: [alerts.yml]

tests:
  - name: a lock alerts once for all replicas, from ten minutes before its end until it is extended
    interval: 1m
    input_series:
      - series: portal_lock_end_timestamp_seconds{job="portal", instance="a", kind="pause", id="trading"}
        values: 1800+0x24 3600+0x5
      - series: portal_lock_end_timestamp_seconds{job="portal", instance="b", kind="pause", id="trading"}
        values: 1800+0x24 3600+0x5
    alert_rule_test:
      - {alertname: PortalLockAboutToEnd, eval_time: 19m}
      - alertname: PortalLockAboutToEnd
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: warning, job: portal, kind: pause, id: trading}
            exp_annotations:
              summary: The pause trading lifts by itself within ten minutes.
              description: If the work is not done, extend it on the console's overview.
      - {alertname: PortalLockAboutToEnd, eval_time: 26m}

  - name: a lock without an end never alerts
    interval: 1m
    input_series:
      - series: portal_lock_end_timestamp_seconds{job="portal", kind="pause", id="trading"}
        values: +Inf +Inf +Inf
    alert_rule_test:
      - {alertname: PortalLockAboutToEnd, eval_time: 2m}

  - name: a lost database alerts after a minute, until it is back
    interval: 1m
    input_series:
      - {series: portal_stale, values: 0 1 1 0}
    alert_rule_test:
      - {alertname: PortalWithoutDatabase, eval_time: 1m}
      - alertname: PortalWithoutDatabase
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The portal cannot reach its database, so nothing can be paused or resumed.
      - {alertname: PortalWithoutDatabase, eval_time: 3m}

  - name: a refused configuration alerts after five minutes, until it is fixed
    interval: 1m
    input_series:
      - {series: portal_config_valid, values: 1 0+0x5 1}
    alert_rule_test:
      - {alertname: PortalConfigurationRefused, eval_time: 5m}
      - alertname: PortalConfigurationRefused
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The portal refused its changed portal.yaml, and would not start with it.
      - {alertname: PortalConfigurationRefused, eval_time: 7m}
