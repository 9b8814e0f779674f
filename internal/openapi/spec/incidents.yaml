tags:
  - {name: incidents, description: Incidents and the timelines of maintenance. An incident locks nothing by itself.}

traits:
  incidentWrite:
    traits: [maintainer, body, keyed, mayBeMissing, mayConflict]
    parameters: [{$ref: "#/components/parameters/IncidentId"}]
    responses:
      "200": {$ref: "#/components/responses/IncidentWritten"}

paths:
  /api/v1/incidents:
    get:
      operationId: listIncidents
      summary: List incidents and maintenance, newest start first
      tags: [incidents]
      traits: [service]
      parameters:
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/TimelineKind"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
        - {name: before, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/IncidentPage"}
        "422": {$ref: "#/components/responses/Invalid"}
    post:
      operationId: openIncident
      summary: Open an incident, or enter one that is over
      tags: [incidents]
      traits: [maintainer, body, keyed]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/OpenIncidentRequest"}
            example: {title: Slow checkouts, message: We are looking into it., components: [payments]}
      responses:
        "201": {$ref: "#/components/responses/IncidentWritten"}

  /api/v1/incidents/{id}/timeline:
    get:
      operationId: getIncident
      summary: Get an incident with all its updates
      tags: [incidents]
      traits: [service, mayBeMissing]
      parameters: [{$ref: "#/components/parameters/IncidentId"}]
      responses:
        "200":
          description: The incident.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Incident"}

  /api/v1/incidents/{id}/updates:
    post:
      operationId: updateIncident
      summary: Post an update
      description: A field that is left out keeps its value. An open status reopens a resolved incident.
      tags: [incidents]
      traits: [incidentWrite]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/UpdateIncidentRequest"}
            example: {status: resolved, message: Checkouts are fast again.}

  /api/v1/incidents/{id}/postmortem:
    post:
      operationId: publishPostmortem
      summary: Publish the one postmortem of a resolved incident
      tags: [incidents]
      traits: [incidentWrite]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PostmortemRequest"}
            example: {message: "## Cause\n\nAn index was missing."}

  /api/v1/incidents/{id}/correct:
    post:
      operationId: correctIncident
      summary: Say what was so all along
      description: A corrected impact or list of components replaces those of every update. Nobody is notified.
      tags: [incidents]
      traits: [incidentWrite]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CorrectIncidentRequest"}
            example: {title: Failed checkouts, impact: major}

  /api/v1/incidents/{id}/updates/{updateId}/correct:
    post:
      operationId: correctUpdate
      summary: Replace the message or the time of an update
      tags: [incidents]
      traits: [incidentWrite]
      parameters:
        - {name: updateId, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CorrectUpdateRequest"}
            example: {message: We are looking into failed checkouts.}

  /api/v1/markdown/preview:
    post:
      operationId: previewMessage
      summary: See a message as it would be published
      tags: [incidents]
      traits: [maintainer, body]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PreviewRequest"}
            example: {message: The **pooler** refused password=hunter2.}
      responses:
        "200":
          description: The message after redaction. Nothing is stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Preview"}

components:
  parameters:
    IncidentId: {name: id, in: path, required: true, description: The id of an incident or a window., schema: {type: string}}

  responses:
    IncidentWritten:
      description: The incident with its newest updates, up to 1 MiB of them.
      headers:
        Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
        X-Trellis-System-Status: {$ref: "#/components/headers/State"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/IncidentResult"}

  schemas:
    IncidentStatus: {type: string, enum: [investigating, identified, monitoring, resolved]}
    IncidentImpact: {type: string, enum: [none, minor, major, critical]}
    TimelineKind: {type: string, enum: [incident, maintenance]}
    TimelineStatus:
      description: An `IncidentStatus`, `postmortem`, or a status of maintenance.
      type: string
      enum: [investigating, identified, monitoring, resolved, postmortem, scheduled, in_progress, verifying, completed, cancelled]
    TimelineImpact:
      description: An `IncidentImpact`, or `maintenance`.
      type: string
      enum: [none, minor, major, critical, maintenance]
    Title: {type: string, description: One line., minLength: 1, maxLength: 200}
    Message: {type: string, description: Markdown., minLength: 1, maxLength: 100000}

    OpenIncidentRequest:
      description: By default an incident is `investigating` and `minor`. At most 100 can be open.
      type: object
      additionalProperties: false
      required: [title, message]
      properties:
        title: {$ref: "#/components/schemas/Title"}
        message: {$ref: "#/components/schemas/Message"}
        status: {$ref: "#/components/schemas/IncidentStatus"}
        impact: {$ref: "#/components/schemas/IncidentImpact"}
        components: &components {type: array, items: {type: string}, description: Ids of components.}
        startedAt: &backdated {type: string, format: date-time, description: Back-dates. It may not lie in the future.}
        resolvedAt: {type: string, format: date-time, description: With `startedAt` it enters an incident that is over.}
        notify: &notify {type: boolean, default: true, description: Whether subscribers are told.}
        pause: {$ref: "#/components/schemas/IncidentPause"}
    UpdateIncidentRequest:
      description: An incident takes 200 updates. After those it can still be resolved.
      type: object
      additionalProperties: false
      required: [message]
      properties:
        message: {$ref: "#/components/schemas/Message"}
        status: {$ref: "#/components/schemas/IncidentStatus"}
        impact: {$ref: "#/components/schemas/IncidentImpact"}
        components: *components
        title: {$ref: "#/components/schemas/Title"}
        at: *backdated
        notify: *notify
        pause: {$ref: "#/components/schemas/IncidentPause"}
    IncidentPause:
      description: A pause that is stored together with the update. It takes an ADMIN, and resolving does not lift it.
      type: object
      additionalProperties: false
      required: [scope]
      properties:
        scope: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        expiresAt: {type: string, format: date-time, nullable: true}
    PostmortemRequest:
      type: object
      additionalProperties: false
      required: [message]
      properties:
        message: {$ref: "#/components/schemas/Message"}
        at: *backdated
        notify: *notify
    CorrectIncidentRequest:
      type: object
      additionalProperties: false
      properties:
        title: {$ref: "#/components/schemas/Title"}
        impact: {$ref: "#/components/schemas/IncidentImpact"}
        components: *components
        startedAt: *backdated
    CorrectUpdateRequest:
      type: object
      additionalProperties: false
      properties:
        message: {$ref: "#/components/schemas/Message"}
        at: *backdated
    PreviewRequest:
      type: object
      additionalProperties: false
      required: [message]
      properties:
        message: {type: string, description: Markdown., maxLength: 100000}

    Incident:
      type: object
      required: [id, kind, title, status, impact, components, startedAt, createdAt, updatedAt, updates]
      properties:
        id: {type: string, description: For maintenance it is that of the window.}
        kind: {$ref: "#/components/schemas/TimelineKind"}
        title: {type: string}
        status: {$ref: "#/components/schemas/TimelineStatus"}
        impact: {$ref: "#/components/schemas/TimelineImpact"}
        components: *components
        startedAt: {type: string, format: date-time}
        resolvedAt: {type: string, format: date-time, description: Absent until it is closed.}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        scheduledFor: {type: string, format: date-time, description: The planned start of maintenance.}
        scheduledUntil: {type: string, format: date-time, description: Its planned end if it has one.}
        updates: {type: array, items: {$ref: "#/components/schemas/IncidentUpdate"}, description: Newest first.}
    IncidentUpdate:
      description: It has `impact` and `components` only if it set them.
      type: object
      required: [id, status, message, at, createdAt, updatedAt]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/TimelineStatus"}
        message: {type: string, description: Markdown.}
        at: {type: string, format: date-time, description: The time to show.}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        impact: {$ref: "#/components/schemas/TimelineImpact"}
        components: *components
        shifts: {type: array, items: {$ref: "#/components/schemas/Shift"}}
    Shift:
      description: A change to a component that came with an update.
      type: object
      required: [component, from, to]
      properties:
        component: {type: string}
        from: {$ref: "#/components/schemas/Condition"}
        to: {$ref: "#/components/schemas/Condition"}
    Condition: {type: string, enum: [operational, under_maintenance, degraded_performance, partial_outage, major_outage]}
    IncidentResult:
      allOf:
        - $ref: "#/components/schemas/Incident"
        - type: object
          required: [stillPaused]
          properties:
            updateId: {type: string, description: The update that was posted or corrected.}
            stillPaused: {type: array, items: {$ref: "#/components/schemas/Pause"}, description: Every pause in force.}
    IncidentPage:
      type: object
      required: [incidents, next]
      properties:
        incidents: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        next: {type: string, nullable: true, description: Pass it as `before`. Null on the last page.}
    Preview:
      type: object
      required: [markdown, html, parts, dropped]
      properties:
        markdown: {type: string}
        html: {type: string}
        parts: {type: array, items: {$ref: "#/components/schemas/PreviewPart"}}
        dropped: {type: boolean, description: HTML or stack frames were removed too.}
    PreviewPart:
      type: object
      required: [text, removed]
      properties:
        text: {type: string}
        removed: {type: boolean}
