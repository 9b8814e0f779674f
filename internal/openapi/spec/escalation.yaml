tags:
  - {name: escalation, description: Signature events and the verdicts that slow or block the principals behind failures.}

paths:
  /api/v1/signature-events:
    post:
      operationId: reportSignatureEvents
      summary: Report a batch of signature events
      description: One bad event or an unknown source refuses the whole batch. A repeat counts again.
      tags: [escalation]
      traits: [service, body]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SignatureBatch"}
            example:
              source: payments
              events:
                - {op: verify, outcome: invalid, role: owner, metered: true, durationMs: 0.07, err: no match,
                  principal: 2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae}
      responses:
        "202":
          description: The events were taken.
          content:
            application/json:
              schema:
                type: object
                required: [accepted]
                properties:
                  accepted: {type: integer}

  /api/v1/escalation/principals:
    get:
      operationId: listThrottledPrincipals
      summary: List who is above normal
      tags: [escalation]
      traits: [service]
      parameters:
        - {name: source, in: query, description: Without it all sources are listed., schema: {type: string}}
      responses:
        "200":
          description: The principals.
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Standing"}}
        "422": {$ref: "#/components/responses/Invalid"}

  /api/v1/escalation/sources/{source}:
    get:
      operationId: getVerdicts
      summary: Poll the policy and the verdicts of a source
      tags: [escalation]
      traits: [service, cached, mayBeMissing]
      parameters:
        - {name: source, in: path, required: true, schema: {type: string}, example: payments}
      responses:
        "200":
          description: All that the portal has decided about the source.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdicts"}

  /api/v1/escalation/release:
    post:
      operationId: releasePrincipal
      summary: Return a principal to normal
      description: Releasing one who is normal succeeds, and reaches the clients that throttled it on their own.
      tags: [escalation]
      traits: [admin, body, keyed]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ReleaseRequest"}
            example: {source: payments, principal: 2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae}
      responses:
        "200":
          description: The release is stored.
          headers:
            Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
          content:
            application/json:
              schema:
                type: object
                required: [released]
                properties:
                  released: {type: array, items: {type: string}, description: The sources in which it was above normal.}

components:
  schemas:
    Principal:
      description: The SHA-256 of an identity. It is empty in an event over several identities.
      type: string
      pattern: "^[0-9a-fA-F]{0,64}$"
    SignatureBatch:
      type: object
      additionalProperties: false
      required: [events]
      properties:
        source: {type: string, default: default}
        events: {type: array, maxItems: 5000, items: {$ref: "#/components/schemas/SignatureEvent"}}
    SignatureEvent:
      type: object
      additionalProperties: false
      required: [op, outcome]
      properties:
        op:
          type: string
          enum: [verify, sign, get_signer, owner_verifier, issuer_verifier, auditor_verifier, is_me, get_audit_info, bind,
            register_signer, register_identity_descriptor, escalation]
        principal: {$ref: "#/components/schemas/Principal"}
        role: {type: string, enum: [owner, issuer, auditor, unknown]}
        outcome: {type: string, enum: [ok, error, invalid, throttled]}
        durationMs: {type: number, format: double, minimum: 0, maximum: 86400000}
        metered: {type: boolean, description: It spends a token at its own `time`.}
        time: {type: string, format: date-time}
        path: {type: string, enum: [cache, routed, fallback]}
        cache: {type: string, enum: [hit, miss]}
        err: {type: string, description: Logged once redacted; never stored.}
    ReleaseRequest:
      type: object
      additionalProperties: false
      required: [principal]
      properties:
        source: {type: string, description: Without it the release applies to all.}
        principal: {$ref: "#/components/schemas/Principal"}

    Standing:
      type: object
      required: [source, principal, level, reason, since, until]
      properties:
        source: {type: string}
        principal: {$ref: "#/components/schemas/Principal"}
        level: {type: string, enum: [soft, blocked]}
        reason: {type: string, enum: [rate, invalid_signature_rate, error_rate, block_expired, quiet_period, released]}
        since: {type: string, format: date-time}
        until: {type: string, format: date-time}
    Release:
      type: object
      required: [principal, at]
      properties:
        principal: {$ref: "#/components/schemas/Principal"}
        at: {type: string, format: date-time}
    Verdicts:
      type: object
      required: [source, policy, principals, releases, now]
      properties:
        source: {type: string}
        policy: {$ref: "#/components/schemas/Policy"}
        principals: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Standing"}, description: The blocked first.}
        releases: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Release"}, description: Those of the past day.}
        now: {type: string, format: date-time, description: The portal's clock; correct the other times by it.}
    Policy:
      description: The source's keys in portal.yaml.
      type: object
      required: [mode, rate, burst, window, minSamples, errorRateThreshold, invalidSignatureRateThreshold,
        quotaReductionFactor, softDuration, blockDuration, deescalateAfter, idleTTL, maxPrincipals]
      properties:
        mode: {type: string, enum: ["off", monitor, enforce]}
        rate: {type: number, format: double}
        burst: {type: integer}
        window: &duration {type: string, description: A duration such as `1m0s`.}
        minSamples: {type: integer}
        errorRateThreshold: {type: number, format: double}
        invalidSignatureRateThreshold: {type: number, format: double}
        quotaReductionFactor: {type: number, format: double}
        softDuration: *duration
        blockDuration: *duration
        deescalateAfter: *duration
        idleTTL: *duration
        maxPrincipals: {type: integer}
