tags:
  - {name: status, description: What the public sees. It is served from memory to any origin.}

paths:
  /api/v1/status:
    get: &status
      operationId: getStatus
      summary: Get the public view
      tags: [status]
      traits: [anyone, limited, cached]
      responses:
        "200":
          description: Some or all writes are open.
          headers:
            X-Trellis-System-Status: {$ref: "#/components/headers/State"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PublicView"}
        "503":
          description: >-
            As `application/json`, this is no error but the view during maintenance or with `all` paused. As a problem,
            the portal has no status yet.
          headers:
            Retry-After: {$ref: "#/components/headers/RetryAfter"}
            X-Trellis-System-Status: {$ref: "#/components/headers/State"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PublicView"}
            application/problem+json:
              schema: {$ref: "#/components/schemas/Problem"}
  /api/v1/health/status:
    get: {<<: *status, operationId: getHealthStatus, description: Another address of `getStatus`.}

  /api/v1/status/ui-banner:
    get:
      operationId: getBanner
      summary: Get the banner for an application's own pages
      tags: [status]
      traits: [anyone, limited, cached, mayBeUnavailable]
      responses:
        "200":
          description: The banner, in every state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Banner"}

  /api/v1/ws/status:
    get:
      operationId: watchStatus
      summary: Open a WebSocket that pushes the status
      description: >-
        Each text message is a `StatusPush`: one on connecting, and one at each change that the public can see. What a
        client sends is ignored. At shutdown the close code is 1012; reconnect after a random delay.
      tags: [status]
      traits: [anyone, limited, mayBeUnavailable]
      responses:
        "101":
          description: The socket is open. The content is that of each message.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/StatusPush"}
        "400": {$ref: "#/components/responses/Malformed"}

components:
  schemas:
    State: {type: string, enum: [operational, degraded, paused, maintenance]}
    ComponentImpact: {type: string, enum: [none, degraded_performance, partial_outage, major_outage]}
    Capabilities:
      description: "`readOnly`, `backgroundJobsProcessing`, and one flag a scope: `bulk-exports` gives `bulkExportsEnabled`."
      type: object
      additionalProperties: {type: boolean}

    PublicView:
      type: object
      required: [state, httpStatusCode, summary, generatedAt, updatedAt, revision, stale, retryAfterSeconds,
        maintenanceWindow, maintenanceWindows, scopes, pausedScopes, components, capabilities, incidents]
      properties:
        state: {$ref: "#/components/schemas/State"}
        httpStatusCode: {type: integer, description: 503 while every write is refused; else 200.}
        summary: {type: string, description: A sentence for visitors.}
        generatedAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time, description: When the last change was stored.}
        revision: {type: integer, format: int64, description: Rises with each change. Ignore a view with a lower one than you have.}
        stale: {type: boolean, description: The portal cannot reach its database.}
        retryAfterSeconds: {type: integer, minimum: 1, nullable: true, description: The longest wait of any caller; null without a lock.}
        maintenanceWindow:
          description: Of the blocking windows, the running one that ends last, else the next to start.
          type: object
          nullable: true
          allOf: [{$ref: "#/components/schemas/Window"}]
        maintenanceWindows: {type: array, items: {$ref: "#/components/schemas/Window"}, description: Those that run or are announced.}
        scopes: {type: array, items: {type: string}, description: The ids that can be paused beside `all`.}
        pausedScopes: {type: array, items: {$ref: "#/components/schemas/Pause"}}
        components: {type: object, additionalProperties: {$ref: "#/components/schemas/Component"}, description: By id.}
        capabilities: {$ref: "#/components/schemas/Capabilities"}
        incidents: {type: array, items: {$ref: "#/components/schemas/OpenIncident"}, description: The worst first.}
      example:
        state: paused
        httpStatusCode: 200
        summary: We have paused Payments.
        generatedAt: "2030-01-31T09:31:00Z"
        updatedAt: "2030-01-31T09:30:00Z"
        revision: 42
        stale: false
        retryAfterSeconds: 60
        maintenanceWindow: null
        maintenanceWindows: []
        scopes: [payments]
        pausedScopes: [{scope: payments, label: Payments, state: paused, publicReason: We are checking the ledger., expiresAt: null}]
        components:
          payments: {id: payments, label: Payments, state: paused, impact: none, message: We are checking the ledger., updatedAt: "2030-01-31T09:30:00Z"}
        capabilities: {readOnly: false, backgroundJobsProcessing: true, paymentsEnabled: false}
        incidents: []
    Window:
      type: object
      required: [id, active, blocking, publicMessage, scheduledStartAt, estimatedEndAt, affectedScopes]
      properties:
        id: {type: string}
        active: {type: boolean}
        blocking: {type: boolean, description: It refuses every write while it runs.}
        publicMessage: {type: string}
        scheduledStartAt: {type: string, format: date-time}
        estimatedEndAt: {type: string, format: date-time, nullable: true}
        affectedScopes: {type: array, items: {type: string}}
    Pause:
      type: object
      required: [scope, label, state, publicReason, expiresAt]
      properties:
        scope: {type: string}
        label: {type: string}
        state: {$ref: "#/components/schemas/State"}
        publicReason: {type: string}
        expiresAt: {type: string, format: date-time, nullable: true}
    Component:
      type: object
      required: [id, label, state, impact, message, updatedAt]
      properties:
        id: {type: string}
        label: {type: string}
        state: {$ref: "#/components/schemas/State"}
        impact: {$ref: "#/components/schemas/ComponentImpact"}
        message: {type: string, description: Goes with the state.}
        problem: {type: string, description: What is behind the impact; a lock does not hide it.}
        estimatedRecoveryAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
    OpenIncident:
      type: object
      required: [id, title, status, impact, components, startedAt, updatedAt, message]
      properties:
        id: {type: string}
        title: {type: string}
        status: {$ref: "#/components/schemas/TimelineStatus"}
        impact: {$ref: "#/components/schemas/TimelineImpact"}
        components: {type: array, items: {type: string}}
        startedAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        message: {type: string, description: The first 280 characters of the latest update as plain text.}

    Banner:
      type: object
      required: [visible, state, severity, badgeText, title, message, retryAfterSeconds, dismissible, capabilities]
      properties:
        visible: {type: boolean}
        state: {$ref: "#/components/schemas/State"}
        severity: {type: string, enum: [none, info, warning, error]}
        badgeText: {type: string}
        title: {type: string}
        message: {type: string}
        retryAfterSeconds: {type: integer, minimum: 1, nullable: true}
        dismissible: {type: boolean}
        capabilities: {$ref: "#/components/schemas/Capabilities"}

    StatusPush:
      type: object
      required: [event, payload]
      properties:
        event: {type: string, enum: ["system:status:update"]}
        payload: {$ref: "#/components/schemas/StateChange"}
    StateChange:
      description: Complete by itself. A slow reader skips to the newest, so it may never have seen `previousState`.
      type: object
      required: [previousState, currentState, publicStatus, uiContract]
      properties:
        previousState: {$ref: "#/components/schemas/State"}
        currentState: {$ref: "#/components/schemas/State"}
        publicStatus: {$ref: "#/components/schemas/PublicView"}
        uiContract: {$ref: "#/components/schemas/Banner"}
