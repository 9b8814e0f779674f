tags:
  - {name: templates, description: Prepared texts for incidents. There can be 100.}

traits:
  templateWrite:
    traits: [maintainer, body, keyed, mayBeMissing]
    responses:
      "200":
        description: The template that was saved or removed.
        headers:
          Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Template"}

paths:
  /api/v1/incident-templates:
    get:
      operationId: listTemplates
      summary: List the templates by name
      tags: [templates]
      traits: [maintainer]
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/TemplateList"}
    post:
      operationId: saveTemplate
      summary: Add or replace a template
      tags: [templates]
      traits: [templateWrite]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SaveTemplateRequest"}
            example: {name: Card network, title: Some cards are declined, components: [payments]}

  /api/v1/incident-templates/remove:
    post:
      operationId: removeTemplate
      summary: Remove a template
      tags: [templates]
      traits: [templateWrite]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RemoveTemplateRequest"}
            example: {id: k2x9w4qfhd7b}

components:
  schemas:
    SaveTemplateRequest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        id: {type: string, description: The template to replace wholly.}
        name: {type: string, minLength: 1, maxLength: 100, description: Unique in any case.}
        title: {type: string, maxLength: 200}
        message: {type: string, maxLength: 100000}
        status: {$ref: "#/components/schemas/IncidentStatus"}
        impact: {$ref: "#/components/schemas/IncidentImpact"}
        components: {type: array, items: {type: string}}
    RemoveTemplateRequest:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: string}
    Template:
      description: What it does not set is empty.
      type: object
      required: [id, name, title, message, status, impact, components]
      properties:
        id: {type: string}
        name: {type: string}
        title: {type: string}
        message: {type: string}
        status: {type: string, enum: ["", investigating, identified, monitoring, resolved]}
        impact: {type: string, enum: ["", none, minor, major, critical]}
        components: {type: array, items: {type: string}}
    TemplateList:
      type: object
      required: [templates]
      properties:
        templates: {type: array, items: {$ref: "#/components/schemas/Template"}}
