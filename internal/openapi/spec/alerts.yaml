tags:
  - {name: alerts, description: An alert degrades a component until it resolves.}

paths:
  /api/v1/alerts/alertmanager:
    post: &receive
      operationId: receiveAlerts
      summary: Take the webhook of Alertmanager or Grafana
      description: Unknown fields and values of the wrong type are ignored. A repeat changes nothing.
      tags: [alerts]
      traits: [service, body]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AlertWebhook"}
            example:
              alerts:
                - status: firing
                  fingerprint: 5ef77f1f8a3ecb21
                  labels: {alertname: HighErrorRate, component: payments, severity: major}
                  annotations: {public_summary: Some payments fail.}
      responses:
        "200":
          description: How the alerts were counted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AlertTally"}
              example: {firing: 1, resolved: 0, unmatched: 0, unreadable: 0}
    put: {<<: *receive, operationId: putAlerts, description: The same as `receiveAlerts`; Grafana can be set to PUT.}

components:
  schemas:
    AlertWebhook:
      type: object
      required: [alerts]
      properties:
        alerts: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Alert"}}
    Alert:
      description: It is unreadable without a status, or with neither fingerprint nor labels.
      type: object
      properties:
        status: {type: string, enum: [firing, resolved]}
        fingerprint: {type: string}
        labels:
          description: "`component` names the component, and `severity` sets the impact."
          type: object
          additionalProperties: {type: string}
        annotations:
          description: "`public_summary` is the component's public message. The others are not stored."
          type: object
          additionalProperties: {type: string}
        startsAt: {type: string, format: date-time, description: Tells one firing from the next.}
        endsAt: {type: string, format: date-time}
    AlertTally:
      type: object
      required: [firing, resolved, unmatched, unreadable]
      properties:
        firing: {type: integer}
        resolved: {type: integer}
        unmatched: {type: integer}
        unreadable: {type: integer}
