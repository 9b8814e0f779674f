# Alert rules for the portal's /metrics. List this file under rule_files.
groups:
  - name: status-portal
    rules:
      - alert: PortalLockAboutToEnd
        expr: max by (job, kind, id) (portal_lock_end_timestamp_seconds) - time() < 600
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.kind }} {{ $labels.id }} lifts by itself within ten minutes.
          description: If the work is not done, extend it on the console's overview.

      - alert: PortalWithoutDatabase
        expr: portal_stale == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: The portal cannot reach its database, so nothing can be paused or resumed.

      - alert: PortalConfigurationRefused
        expr: portal_config_valid == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The portal refused its changed portal.yaml, and would not start with it.
