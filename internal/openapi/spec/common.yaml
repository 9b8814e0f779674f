openapi: 3.0.3
info:
  title: Status Portal
  license: {name: MIT}
  description: |
    A status page that also enforces what it says.

    - Every path under `/api/v1` also answers without that prefix, and every `GET` also answers `HEAD`.
    - `x-role` is the least role that may call an operation. `ADMIN` may do all that `MAINTAINER` may, and `MAINTAINER`
      all that `SERVICE` may.
    - A body is at most 1 MiB. An unknown field is refused, and `null` counts as a field left out. Ids match in any case.
    - Free text is redacted before it is stored, so an answer may differ from what was sent.
    - A refused write changes nothing.
    - Later versions may add fields to answers, so ignore those that you do not know.

# An operation lists the traits that it has, and they are merged into it.
traits:
  always:
    responses:
      "500": {$ref: "#/components/responses/InternalError"}
  anyone:
    security: []
  service: &bearer
    x-role: SERVICE
    security: [{bearer: []}]
    responses:
      "401": {$ref: "#/components/responses/Unauthenticated"}
      "403": {$ref: "#/components/responses/Forbidden"}
      "429": {$ref: "#/components/responses/RateLimited"}
      "503": {$ref: "#/components/responses/Unavailable"}
  maintainer: {<<: *bearer, x-role: MAINTAINER}
  admin: {<<: *bearer, x-role: ADMIN}
  limited:
    responses:
      "429": {$ref: "#/components/responses/RateLimited"}
  mayBeUnavailable:
    responses:
      "503": {$ref: "#/components/responses/Unavailable"}
  mayBeMissing:
    responses:
      "404": {$ref: "#/components/responses/NotFound"}
  mayConflict:
    responses:
      "409": {$ref: "#/components/responses/Conflict"}
  cached:
    parameters: [{$ref: "#/components/parameters/IfNoneMatch"}]
    responses:
      "200":
        headers:
          ETag: {$ref: "#/components/headers/ETag"}
      "304": {description: The content still has that ETag.}
  body:
    responses:
      "400": {$ref: "#/components/responses/Malformed"}
      "413": {$ref: "#/components/responses/TooLarge"}
      "422": {$ref: "#/components/responses/Invalid"}
  keyed:
    parameters: [{$ref: "#/components/parameters/IdempotencyKey"}]

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An API token from `portal token create`, or a JWT from `logIn`.

  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Makes a write safe to repeat. For 24 hours, the same request with this key from the same caller gets the first
        answer and changes nothing. Another request with it gets 422.
      schema: {type: string, maxLength: 255}
      example: deploy-1042
    IfNoneMatch:
      name: If-None-Match
      in: header
      description: The ETag of an earlier answer.
      schema: {type: string}

  headers:
    ETag:
      description: Weak, and the same on every replica. It ignores the fields that only follow the clock.
      required: true
      schema: {type: string}
    RetryAfter:
      description: The seconds to wait.
      schema: {type: integer, minimum: 1}
    Replayed:
      description: Present if this is the answer to an earlier request with the same Idempotency-Key.
      schema: {type: boolean}
    State:
      description: The portal's state. Every answer has it, unless the portal has no status yet.
      schema: {$ref: "#/components/schemas/State"}

  responses:
    Malformed:
      description: The request cannot be read.
      content: &problem
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unauthenticated:
      description: The credential is missing, wrong, expired or revoked.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string, enum: [Bearer]}}
      content: *problem
    Forbidden:
      description: The caller's role is too low.
      content: *problem
    NotFound:
      description: Nothing has that id.
      content: *problem
    Conflict:
      description: The request is valid, but not in the present state of what it names.
      content: *problem
    TooLarge:
      description: The body is over 1 MiB.
      content: *problem
    Invalid:
      description: A field is missing, unknown or wrong, or the Idempotency-Key went with another request.
      content: *problem
    RateLimited:
      description: Too many requests, sockets or wrong credentials came from this address.
      headers: &wait
        Retry-After: {$ref: "#/components/headers/RetryAfter"}
      content: *problem
    InternalError:
      description: A defect. The portal's log has the cause.
      content: *problem
    Unavailable:
      description: The portal has no status yet, cannot reach its database, or is shutting down.
      headers: *wait
      content: *problem

  schemas:
    Problem:
      description: An error, in the form of RFC 7807.
      type: object
      required: [type, title, status, detail, errorCode]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: What is wrong and what is allowed.}
        errorCode: {$ref: "#/components/schemas/ErrorCode"}
        field: {type: string, description: Present if one field is at fault.}
      example:
        type: about:blank
        title: Unprocessable Entity
        status: 422
        errorCode: VALIDATION_FAILED
        field: expiresAt
        detail: "expiresAt is ambiguous without an offset: add Z for UTC, or one such as +01:00"
    ErrorCode:
      type: string
      enum: [MALFORMED_REQUEST, UNAUTHENTICATED, FORBIDDEN, NOT_FOUND, METHOD_NOT_ALLOWED, CONFLICT, PAYLOAD_TOO_LARGE,
        VALIDATION_FAILED, IDEMPOTENCY_KEY_REUSED, RATE_LIMITED, INTERNAL_ERROR, SERVICE_UNAVAILABLE]
    Role: {type: string, enum: [SERVICE, MAINTAINER, ADMIN]}
    Reason:
      description: Public, once it is redacted.
      type: string
      minLength: 1
      maxLength: 10000
    Note:
      description: For operators only.
      type: string
      maxLength: 10000
