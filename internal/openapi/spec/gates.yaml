tags:
  - {name: gates, description: Whether a request or a job may go ahead. Neither gate is rate-limited.}

paths:
  /api/v1/gate:
    get:
      operationId: judgeRequest
      summary: Ask whether a request may pass
      description: Forward-auth for a proxy. It takes any method, and judges the request that the headers name.
      tags: [gates]
      traits: [anyone]
      parameters:
        - {name: X-Forwarded-Method, in: header, required: true, schema: {type: string}, example: POST}
        - name: X-Forwarded-Uri
          in: header
          required: true
          description: The path as the client sent it, or an absolute URL.
          schema: {type: string}
          example: /payments/charges
        - {name: X-Portal-Token, in: header, description: An ADMIN's token or JWT lets a write through a lock., schema: {type: string}}
        - {name: scope, in: query, description: One more scope that the request belongs to., schema: {type: string}}
        - {name: deny, in: query, description: "Refuses with 403, for nginx.", schema: {type: integer, enum: [403]}}
      responses:
        "204":
          description: It may pass.
          headers:
            X-Trellis-System-Status: {$ref: "#/components/headers/State"}
        "503":
          description: It is refused.
          headers:
            Retry-After: {$ref: "#/components/headers/RetryAfter"}
            X-Trellis-System-Status: {$ref: "#/components/headers/State"}
          content: &refusal
            application/problem+json:
              schema: {$ref: "#/components/schemas/Refusal"}
        "403":
          description: It is refused, and `deny=403` was given. The body's `status` is still 503.
          headers:
            Retry-After: {$ref: "#/components/headers/RetryAfter"}
            X-Trellis-System-Status: {$ref: "#/components/headers/State"}
            X-Portal-Problem:
              description: The body again, as ASCII JSON with `detail` cut to 200 characters.
              required: true
              schema: {type: string}
          content: *refusal
        "400": {$ref: "#/components/responses/Malformed"}
        "422": {$ref: "#/components/responses/Invalid"}

  /api/v1/gate/job:
    post:
      operationId: judgeJob
      summary: Ask whether a job may run
      description: A worker that gets no decision should defer the job.
      tags: [gates]
      traits: [anyone, body]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JobRequest"}
            example: {jobType: payments.settle}
      responses:
        "200":
          description: The decision, also if it is to defer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/JobDecision"}
              example: {decision: defer, jobType: payments.settle, resolvedScope: payments, state: paused,
                backoffMultiplier: 1, delayMs: 0, retryAfterSeconds: 60, reason: We have paused Payments.}

components:
  schemas:
    GateState:
      description: A `State`, or `unknown` while the portal has no status.
      type: string
      enum: [operational, degraded, paused, maintenance, unknown]
    Refusal:
      allOf:
        - $ref: "#/components/schemas/Problem"
        - type: object
          required: [state, scope, retryable, retryAfterSeconds, remediation]
          properties:
            state: {$ref: "#/components/schemas/GateState"}
            scope: {type: string, description: The request's scope; `all` if it has none.}
            retryable: {type: boolean}
            retryAfterSeconds: {type: integer, minimum: 1}
            remediation: {type: string}
    JobRequest:
      type: object
      additionalProperties: false
      required: [jobType]
      properties:
        jobType: {type: string, minLength: 1}
        scope: {type: string, description: By default the type up to its first dot.}
        isEssentialRecovery: {type: boolean, description: Such a job runs in every state.}
    JobDecision:
      type: object
      required: [decision, jobType, resolvedScope, state, backoffMultiplier, delayMs, retryAfterSeconds, reason]
      properties:
        decision:
          description: Run it; run it after `delayMs`; or put it back for `retryAfterSeconds` without counting an attempt.
          type: string
          enum: [execute, execute_with_backoff, defer]
        jobType: {type: string}
        resolvedScope: {type: string}
        state: {$ref: "#/components/schemas/GateState"}
        backoffMultiplier: {type: integer}
        delayMs: {type: integer, format: int64}
        retryAfterSeconds: {type: integer, minimum: 1, nullable: true}
        reason: {type: string}
