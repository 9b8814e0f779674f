# Alert rules for an application that embeds client/sigstack. List this file under rule_files.
# Each rule fires once for a source, however many instances report it.
groups:
  - name: signatures
    rules:
      - alert: InvalidSignatures
        expr: sum by (network, channel, namespace) (rate(identity_signature_operations_total{op="verify", outcome="invalid"}[5m])) > 1
        labels:
          severity: warning
        annotations:
          summary: More than one signature a second is being rejected.
          description: The sig-audit lines with outcome=invalid name the principals.

      - alert: PrincipalBlocked
        expr: max by (network, channel, namespace) (identity_throttled_principals{level="blocked"}) > 0
        labels:
          severity: critical
        annotations:
          summary: A principal is blocked, or would be if the mode were enforce.
          description: The sig-audit lines with level=blocked say which, and why.

      - alert: SignatureOperationsThrottled
        expr: sum by (network, channel, namespace) (increase(identity_signature_operations_total{outcome="throttled"}[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Signature operations were refused in the last five minutes.
          description: The sig-audit lines with outcome=throttled name the principals.
