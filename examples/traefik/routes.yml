# The dynamic configuration that traefik.yml reads.
http:
  routers:
    # Reads always pass, so they do not depend on the portal at all.
    reads:
      entryPoints: [web]
      rule: Method(`GET`) || Method(`HEAD`) || Method(`OPTIONS`)
      priority: 2
      middlewares: [strip-token]
      service: application
    writes:
      entryPoints: [web]
      rule: PathRegexp(`.*`)
      priority: 1
      middlewares: [ask-gate, strip-token]
      service: application
    gate:
      entryPoints: [gate]
      rule: Path(`/api/v1/gate`)
      middlewares: [refuse-when-down]
      service: portal

  middlewares:
    ask-gate:
      forwardAuth:
        address: http://127.0.0.1:8001/api/v1/gate
        # With true, a client could name another method and path than it uses.
        trustForwardHeader: false
        authRequestHeaders: [X-Portal-Token]
        maxResponseBodySize: 65536
    strip-token:
      headers:
        customRequestHeaders:
          X-Portal-Token: ""
    refuse-when-down:
      errors:
        # All but the gate's own 204, 422 and 503. forwardAuth would trust any 2xx.
        status: ["200-203", "205-421", "423-502", "504-599"]
        statusRewrites:
          "200-599": 503
        service: unavailable
    retry-soon:
      headers:
        customResponseHeaders:
          Cache-Control: no-store
          Retry-After: "5"

  services:
    application:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:3000
    portal:
      loadBalancer:
        serversTransport: impatient
        servers:
          - url: http://127.0.0.1:8080
    # With no servers, it answers 503.
    unavailable:
      middlewares: [retry-soon]
      loadBalancer:
        servers: []

  serversTransports:
    impatient:
      forwardingTimeouts:
        dialTimeout: 2s
        responseHeaderTimeout: 2s
