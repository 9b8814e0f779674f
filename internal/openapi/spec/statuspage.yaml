tags:
  - {name: statuspage, description: The public API of Atlassian Statuspage for clients that already speak it.}

traits:
  statuspage:
    traits: [published]
    tags: [statuspage]
    responses:
      "200":
        description: The answer, in every state. Times are in the page's time zone.

paths:
  /api/v2/summary.json:
    get:
      operationId: getStatuspageSummary
      summary: Get the status, the components and all that is open
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageSummary"}}}}
  /api/v2/status.json:
    get:
      operationId: getStatuspageStatus
      summary: Get the overall status
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageStatus"}}}}
  /api/v2/components.json:
    get:
      operationId: getStatuspageComponents
      summary: List the components and groups
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageComponents"}}}}
  /api/v2/incidents.json:
    get:
      operationId: getStatuspageIncidents
      summary: List the newest 50 incidents
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageIncidents"}}}}
  /api/v2/incidents/unresolved.json:
    get:
      operationId: getStatuspageUnresolvedIncidents
      summary: List the open incidents
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageIncidents"}}}}
  /api/v2/scheduled-maintenances.json:
    get:
      operationId: getStatuspageMaintenances
      summary: List the newest 50 maintenances
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageMaintenances"}}}}
  /api/v2/scheduled-maintenances/upcoming.json:
    get:
      operationId: getStatuspageUpcomingMaintenances
      summary: List the maintenances to come
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageMaintenances"}}}}
  /api/v2/scheduled-maintenances/active.json:
    get:
      operationId: getStatuspageActiveMaintenances
      summary: List the running maintenances
      traits: [statuspage]
      responses:
        "200": {content: {application/json: {schema: {$ref: "#/components/schemas/StatuspageMaintenances"}}}}

components:
  schemas:
    StatuspageSummary:
      type: object
      required: [page, status, components, incidents, scheduled_maintenances]
      properties:
        page: &page {$ref: "#/components/schemas/StatuspagePage"}
        status: &status {$ref: "#/components/schemas/StatuspageRollUp"}
        components: &components {type: array, items: {$ref: "#/components/schemas/StatuspageComponent"}}
        incidents: &events {type: array, items: {$ref: "#/components/schemas/StatuspageEvent"}}
        scheduled_maintenances: *events
    StatuspageStatus:
      type: object
      required: [page, status]
      properties: {page: *page, status: *status}
    StatuspageComponents:
      type: object
      required: [page, components]
      properties: {page: *page, components: *components}
    StatuspageIncidents:
      type: object
      required: [page, incidents]
      properties: {page: *page, incidents: *events}
    StatuspageMaintenances:
      type: object
      required: [page, scheduled_maintenances]
      properties: {page: *page, scheduled_maintenances: *events}

    StatuspagePage:
      type: object
      required: [id, name, url, time_zone, updated_at]
      properties:
        id: {type: string}
        name: {type: string}
        url: {type: string}
        time_zone: {type: string}
        updated_at: {type: string, format: date-time}
    StatuspageRollUp:
      type: object
      required: [indicator, description]
      properties:
        indicator: {$ref: "#/components/schemas/TimelineImpact"}
        description: {type: string}
    StatuspageComponent:
      type: object
      required: [id, name, status, created_at, updated_at, position, description, showcase, start_date, group_id, page_id,
        group, only_show_if_degraded]
      properties:
        id: {type: string}
        name: {type: string}
        status: {$ref: "#/components/schemas/Condition"}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        position: {type: integer}
        description: {type: string, nullable: true}
        showcase: {type: boolean}
        start_date: &unused {type: string, nullable: true, description: Always null.}
        group_id: {type: string, nullable: true}
        page_id: {type: string}
        group: {type: boolean}
        only_show_if_degraded: {type: boolean}
        components: {type: array, items: {type: string}, description: The members of a group.}
    StatuspageEvent:
      description: An incident or a maintenance. Only the latter has `scheduled_for` and `scheduled_until`.
      type: object
      required: [id, name, status, created_at, updated_at, monitoring_at, resolved_at, impact, shortlink, started_at,
        page_id, incident_updates, components, reminder_intervals]
      properties:
        id: {type: string}
        name: {type: string}
        status: {$ref: "#/components/schemas/StatuspageEventStatus"}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        monitoring_at: {type: string, format: date-time, nullable: true}
        resolved_at: {type: string, format: date-time, nullable: true}
        impact: {$ref: "#/components/schemas/TimelineImpact"}
        shortlink: {type: string}
        started_at: {type: string, format: date-time}
        page_id: {type: string}
        incident_updates: {type: array, items: {$ref: "#/components/schemas/StatuspageUpdate"}}
        components: *components
        reminder_intervals: *unused
        scheduled_for: {type: string, format: date-time}
        scheduled_until: {type: string, format: date-time}
    StatuspageEventStatus:
      type: string
      enum: [investigating, identified, monitoring, resolved, postmortem, scheduled, in_progress, verifying, completed]
    StatuspageUpdate:
      type: object
      required: [id, status, body, incident_id, created_at, updated_at, display_at, affected_components,
        deliver_notifications, custom_tweet, tweet_id]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/StatuspageEventStatus"}
        body: {type: string, description: Plain text.}
        incident_id: {type: string}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time}
        display_at: {type: string, format: date-time}
        affected_components: {type: array, nullable: true, items: {$ref: "#/components/schemas/StatuspageShift"}}
        deliver_notifications: {type: boolean}
        custom_tweet: *unused
        tweet_id: *unused
    StatuspageShift:
      type: object
      required: [code, name, old_status, new_status]
      properties:
        code: {type: string, description: The component's id.}
        name: {type: string}
        old_status: {$ref: "#/components/schemas/Condition"}
        new_status: {$ref: "#/components/schemas/Condition"}
