# Run with: promtool test rules signature_alerts_test.yml
rule_files: [signature_alerts.yml]

tests:
  - name: invalid signatures add up over instances, and alert above one a second
    interval: 1m
    input_series:
      - series: identity_signature_operations_total{instance="a", network="main", op="verify", outcome="invalid"}
        values: 0+24x10 276+36x9 600+0x9
      - series: identity_signature_operations_total{instance="b", network="main", op="verify", outcome="invalid"}
        values: 0+30x30
      - series: identity_signature_operations_total{instance="a", network="main", op="verify", outcome="ok"}
        values: 0+6000x30
    alert_rule_test:
      - {alertname: InvalidSignatures, eval_time: 10m}
      - alertname: InvalidSignatures
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, network: main}
            exp_annotations:
              summary: More than one signature a second is being rejected.
              description: The sig-audit lines with outcome=invalid name the principals.
      - {alertname: InvalidSignatures, eval_time: 30m}

  - name: a blocked principal alerts at once, and a soft one never
    interval: 1m
    input_series:
      - series: identity_throttled_principals{network="main", level="blocked"}
        values: 0 1 0
      - series: identity_throttled_principals{network="main", level="soft"}
        values: 1 0 1
    alert_rule_test:
      - {alertname: PrincipalBlocked, eval_time: 0m}
      - alertname: PrincipalBlocked
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, network: main}
            exp_annotations:
              summary: A principal is blocked, or would be if the mode were enforce.
              description: The sig-audit lines with level=blocked say which, and why.
      - {alertname: PrincipalBlocked, eval_time: 2m}

  - name: one refusal alerts, and five minutes later no longer
    interval: 1m
    input_series:
      - series: identity_signature_operations_total{network="main", op="bind", outcome="throttled"}
        values: 0 0 1+0x8
    alert_rule_test:
      - {alertname: SignatureOperationsThrottled, eval_time: 1m}
      - alertname: SignatureOperationsThrottled
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, network: main}
            exp_annotations:
              summary: Signature operations were refused in the last five minutes.
              description: The sig-audit lines with outcome=throttled name the principals.
      - {alertname: SignatureOperationsThrottled, eval_time: 8m}
