tags:
  - {name: operator, description: What operators see beyond the public view.}

paths:
  /api/v1/status/operator:
    get: &operator
      operationId: getOperatorStatus
      summary: Get the operator view
      tags: [operator]
      traits: [maintainer]
      responses:
        "200":
          description: The view, in every state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/OperatorView"}
  /api/v1/health/status/operator:
    get: {<<: *operator, operationId: getHealthOperatorStatus, description: Another address of `getOperatorStatus`.}

components:
  schemas:
    OperatorView:
      allOf:
        - $ref: "#/components/schemas/PublicView"
        - type: object
          required: [rawStateSources, activePauses, dependencyDiagnostics, backgroundPath, stateHistory, runbook]
          properties:
            rawStateSources: {$ref: "#/components/schemas/StateSources"}
            activePauses: {type: array, items: {$ref: "#/components/schemas/ActivePause"}}
            dependencyDiagnostics: {type: array, items: {$ref: "#/components/schemas/Diagnostic"}}
            backgroundPath: {$ref: "#/components/schemas/BackgroundPath"}
            stateHistory: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/HistoryEntry"}, description: Newest first.}
            runbook: {$ref: "#/components/schemas/Runbook"}
            windowId: {type: string, description: Only in the answer of `setMaintenance`. The window that it made or edited.}
            seriesId: {type: string, description: Only in the answer of `setSeries`. The series that it made or edited.}
    StateSources:
      description: Every cause, also those that a more severe one hides.
      type: object
      required: [maintenanceOverrideActive, activePauseScopes, manualDegradedComponents, readinessStatus, dependencyStatus, backgroundWorkerMode]
      properties:
        maintenanceOverrideActive: {type: boolean}
        activePauseScopes: {type: array, items: {type: string}}
        manualDegradedComponents: {type: array, items: {type: string}}
        readinessStatus: {type: string, enum: [ready, stale]}
        dependencyStatus: {$ref: "#/components/schemas/OverallHealth"}
        backgroundWorkerMode: {$ref: "#/components/schemas/WorkerMode"}
    ActivePause:
      type: object
      required: [scope, reason, activatedBy, activatedByRole, activatedAt, expiresAt, environment]
      properties:
        scope: {type: string}
        reason: {type: string}
        activatedBy: {type: string}
        activatedByRole: {$ref: "#/components/schemas/Role"}
        activatedAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time, nullable: true}
        environment: {type: string}
    WorkerMode: {type: string, enum: [processing, throttled, deferred]}
    BackgroundPath:
      type: object
      required: [mode, deferredScopes, activeBackoffMultiplier]
      properties:
        mode: {$ref: "#/components/schemas/WorkerMode"}
        deferredScopes: {type: array, items: {type: string}}
        activeBackoffMultiplier: {type: integer}
    HistoryEntry:
      type: object
      required: [fromState, toState, trigger, changedAt, actorId, actorName, publicSummary, operatorNote]
      properties:
        fromState: {$ref: "#/components/schemas/State"}
        toState: {$ref: "#/components/schemas/State"}
        trigger: {$ref: "#/components/schemas/Trigger"}
        changedAt: {type: string, format: date-time}
        actorId: {type: string}
        actorName: {type: string}
        publicSummary: {type: string}
        operatorNote: {type: string}
    Trigger:
      type: string
      enum: [system_init, configuration_changed, pause_activated, pause_resumed, pause_expired, maintenance_scheduled,
        maintenance_enabled, maintenance_cleared, maintenance_expired, maintenance_series_changed, degradation_declared,
        degradation_cleared, dependency_health_change, incident_opened, incident_updated, incident_resolved,
        incident_corrected, incidents_imported, alert_firing, alert_resolved, alert_dismissed]
    Runbook:
      type: object
      required: [currentState, verificationSteps, rollbackAndRecoverySteps, edgeCaseWarnings]
      properties:
        currentState: {$ref: "#/components/schemas/State"}
        verificationSteps: {type: array, items: {type: string}}
        rollbackAndRecoverySteps: {type: array, items: {type: string}}
        edgeCaseWarnings: {type: array, items: {type: string}}
