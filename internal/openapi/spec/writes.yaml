tags:
  - {name: writes, description: "Pauses, maintenance and degradations. Lifting what is not set succeeds and changes nothing."}

traits:
  change:
    traits: [admin, body, keyed]
    responses:
      "200": {$ref: "#/components/responses/Changed"}

paths:
  /api/v1/pause-control/activate:
    post:
      operationId: pauseScope
      summary: Pause a scope, or update its pause
      tags: [writes]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PauseRequest"}
            example: {scope: payments, reason: We are checking the ledger.}

  /api/v1/pause-control/resume:
    post:
      operationId: resumeScope
      summary: Lift one pause
      tags: [writes]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ResumeRequest"}
            example: {scope: payments, reason: The ledger adds up.}

  /api/v1/status/maintenance:
    post:
      operationId: setMaintenance
      summary: Start, announce or edit a window
      description: A blocking post for now with neither `id` nor `separate` updates the running window, if there is one.
      tags: [writes]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MaintenanceRequest"}
            example: {reason: We are upgrading the database., separate: true}

  /api/v1/status/maintenance/clear:
    post:
      operationId: clearMaintenance
      summary: End or cancel maintenance
      tags: [writes]
      traits: [change]
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ClearMaintenanceRequest"}
            example: {reason: The upgrade is done.}

  /api/v1/status/degradation:
    post:
      operationId: degradeComponent
      summary: Declare a component degraded
      tags: [writes]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/DegradationRequest"}
            example: {componentId: payments, reason: Some cards are declined., impact: partial_outage}

  /api/v1/status/degradation/clear:
    post:
      operationId: clearDegradation
      summary: Take a degradation back
      tags: [writes]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ClearDegradationRequest"}
            example: {componentId: payments}

components:
  responses:
    Changed:
      description: The change is stored, and this replica serves it.
      headers:
        Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
        X-Trellis-System-Status: {$ref: "#/components/headers/State"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/OperatorView"}

  schemas:
    PauseRequest:
      type: object
      additionalProperties: false
      required: [scope, reason]
      properties:
        scope: {type: string, description: A scope's id or `all`.}
        reason: {$ref: "#/components/schemas/Reason"}
        expiresAt: {type: string, format: date-time, nullable: true, description: Without it the pause lasts until it is lifted.}
    ResumeRequest:
      type: object
      additionalProperties: false
      required: [scope]
      properties:
        scope: {type: string}
        reason: {$ref: "#/components/schemas/Note"}
    MaintenanceRequest:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {$ref: "#/components/schemas/Reason"}
        id: {type: string, description: The window to edit.}
        scheduledStartAt: {type: string, format: date-time, nullable: true, description: A new window starts at once if this is past or left out.}
        estimatedEndAt: {type: string, format: date-time, nullable: true, description: The window ends then whether or not the work is done.}
        affectedScopes: {type: array, items: {type: string}, description: Picks the components that show it. It does not narrow what is refused.}
        blocking: {type: boolean, description: True by default. With false the window is only a notice.}
        separate: {type: boolean, description: Makes a window that only its id can update. It cannot go with `id`.}
    ClearMaintenanceRequest:
      type: object
      additionalProperties: false
      properties:
        id: {type: string, description: Without it the running windows end and the announced ones stay.}
        reason: {$ref: "#/components/schemas/Note"}
    DegradationRequest:
      type: object
      additionalProperties: false
      required: [componentId, reason]
      properties:
        componentId: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        impact:
          description: "`degraded_performance` by default. A repeat that leaves it out keeps it."
          type: string
          enum: [degraded_performance, partial_outage, major_outage]
        estimatedRecoveryAt: {type: string, format: date-time, nullable: true, description: Only informs; passing it clears nothing.}
    ClearDegradationRequest:
      type: object
      additionalProperties: false
      required: [componentId]
      properties:
        componentId: {type: string}
        reason: {$ref: "#/components/schemas/Note"}
