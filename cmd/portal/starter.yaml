# Status Portal's configuration: what exists. What is happening is in the database.
#
# Every key is optional, and this file changes nothing until you uncomment some.
# A running portal reloads it when you save. All keys are in docs/configuration.md.
# Run `portal check` after an edit. "${NAME}" in a value reads that variable.

# Names this installation in the operator view.
# environment: production

# How the public page presents itself.
# The key logo takes an SVG, PNG, JPEG or WebP file, by its path from this one.
# page:
#   title: Acme Status
#   homepage: https://acme.example
#   timezone: Europe/Berlin

# Scopes are the kinds of write that you can pause one by one.
# Giving scopes or components replaces both of the built-in lists.
# scopes:
#   - id: checkout
#     label: Checkout
#     impact: high                # pausing it shows the system as paused
#     paths: [/v1/charges, /accounts/*/orders]
#   - id: exports
#     label: Exports
#     impact: low                 # pausing it shows the system as degraded

# Components are what the public page lists, in this order.
# components:
#   - id: api
#     label: API
#     group: Platform
#   - id: checkout
#     label: Checkout
#     scope: checkout             # shown as paused while that scope is

# Dependencies are what the portal probes. One that is slow or down shows on its component.
# A target is an http(s), tcp, tls, dns, postgres(ql) or redis(s) URL, or the word heartbeat.
# dependencies:
#   - id: orders-db
#     component: api
#     target: ${ORDERS_DB_URL}
#     critical: true              # the component cannot work without it
#     interval: 30s
#     timeout: 5s
#     slowAfter: 1s
#     failAfter: 2                # failures in a row before it counts
#     remediation: Check the pooler first.
#   - id: site
#     component: api
#     target: https://acme.example/health
#     expect: {status: 200, contains: ok, certDays: 14}
#   - id: nightly-backup
#     target: heartbeat           # the job sends POST /heartbeats/nightly-backup
#     interval: 25h

# With a mail server, visitors can subscribe. Its URL is smtp://user:password@host:port, or smtps://.
# Write "${SMTP_URL}" here, to keep a password out of this file.
# email:
#   url: smtp://mail.acme.example:587
#   from: Acme Status <status@acme.example>

# Channels that tell your own team. A URL that is a secret belongs in a variable too.
# notify:
#   - type: webhook               # or slack, discord
#     name: On call
#     url: https://hooks.acme.example/status

# Policies for the signature events that your applications report, by source.
# escalation:
#   payments:
#     mode: monitor               # enforce slows, then blocks, those who fail too often

# Routes of your application that no lock stops.
# gate:
#   exemptPaths: [/login, /webhooks]

# Host names under these domains are removed from whatever operators write.
# redaction:
#   internalDomains: [corp.acme.example]

# Addresses or ranges of the proxies whose X-Forwarded-For header counts.
# trustedProxies: [127.0.0.1]

# Limits for each client address.
# rateLimit:
#   rate: 200                     # requests a second
#   burst: 400
#   sockets: 1000

# How long the state history and the audit trail are kept.
# retention:
#   historyDays: 400
#   auditDays: 400
