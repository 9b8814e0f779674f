tags:
  - {name: health, description: The portal's own health and that of what it probes.}

paths:
  /api/v1/health/live:
    get:
      operationId: getLiveness
      summary: Check that the process runs
      tags: [health]
      traits: [anyone]
      responses:
        "200":
          description: It runs.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {type: string, enum: [alive]}

  /api/v1/health/ready:
    get:
      operationId: getReadiness
      summary: Check that this replica should get traffic
      description: For load balancers, so no dependency counts, not even the database.
      tags: [health]
      traits: [anyone, mayBeUnavailable]
      responses:
        "200":
          description: It has a status to serve, and is not shutting down.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {type: string, enum: [ready]}

  /api/v1/health/dependencies:
    get:
      operationId: getDependencyHealth
      summary: Get one word for all dependencies
      tags: [health]
      traits: [anyone, limited]
      responses:
        "200":
          description: No critical dependency is down.
          content: &health
            application/json:
              schema: {$ref: "#/components/schemas/DependencyHealth"}
        "503":
          description: A critical dependency is down, or the portal has no status yet.
          content: *health

  /api/v1/health/dependencies/diagnostics:
    get:
      operationId: getDiagnostics
      summary: Get each dependency's state, error and remedy
      tags: [health]
      traits: [maintainer]
      parameters:
        - {name: refresh, in: query, description: Probes them first., schema: {type: boolean, default: false}}
      responses:
        "200":
          description: The diagnostics, whatever they say.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Diagnostics"}
        "422": {$ref: "#/components/responses/Invalid"}

  /api/v1/heartbeats/{id}:
    post:
      operationId: sendHeartbeat
      summary: Give a sign of life
      tags: [health]
      traits: [service, mayBeMissing]
      parameters:
        - {name: id, in: path, required: true, description: A dependency whose target is `heartbeat`., schema: {type: string}, example: backups}
      responses:
        "204": {description: It counts.}

  /metrics:
    get:
      operationId: getMetrics
      summary: Scrape this replica's Prometheus metrics
      tags: [health]
      traits: [service]
      responses:
        "200":
          description: The metrics, in Prometheus's text format.
          content:
            text/plain: {schema: {type: string}}

components:
  schemas:
    OverallHealth: {type: string, enum: [healthy, degraded, unavailable]}
    DependencyState: {type: string, enum: [healthy, degraded, unavailable, misconfigured, disabled]}
    DependencyHealth:
      type: object
      required: [status]
      properties:
        status: {$ref: "#/components/schemas/OverallHealth"}
    Diagnostics:
      type: object
      required: [status, dependencies]
      properties:
        status: {$ref: "#/components/schemas/OverallHealth"}
        dependencies: {type: array, items: {$ref: "#/components/schemas/Diagnostic"}}
    Diagnostic:
      type: object
      required: [id, state, criticality, latencyMs, checkedAt, sanitizedTarget, configKeys, error, remediation]
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/DependencyState"}
        criticality: {type: string, enum: [critical, optional]}
        latencyMs: {type: number, format: double}
        checkedAt: {type: string, format: date-time, nullable: true}
        sanitizedTarget: {type: string, description: "The target without user info, query or fragment."}
        configKeys: {type: array, items: {$ref: "#/components/schemas/ConfigKey"}}
        error: {type: string, nullable: true}
        remediation: {type: string}
    ConfigKey:
      description: A variable that the dependency needs, and whether it is set.
      type: object
      required: [key, configured]
      properties:
        key: {type: string}
        configured: {type: boolean}
