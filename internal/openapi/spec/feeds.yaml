tags:
  - {name: feeds, description: "Files for feed readers, calendars, other sites and mail programs."}

traits:
  published:
    traits: [anyone, limited, cached, mayBeUnavailable]

paths:
  /feed.atom:
    get:
      operationId: getFeed
      summary: Get incidents and maintenance as an Atom feed
      tags: [feeds]
      traits: [published]
      responses:
        "200":
          description: The feed.
          content:
            application/atom+xml: {schema: {type: string}}

  /maintenance.ics:
    get:
      operationId: getCalendar
      summary: Get maintenance as an iCalendar file
      tags: [feeds]
      traits: [published]
      responses:
        "200":
          description: Past, running and planned maintenance, in UTC.
          content:
            text/calendar: {schema: {type: string}}

  /badge.svg:
    get:
      operationId: getBadge
      summary: Get a badge of the overall state
      tags: [feeds]
      traits: [published]
      responses: &badge
        "200":
          description: The badge.
          content:
            image/svg+xml: {schema: {type: string}}

  /badge/{component}.svg:
    get:
      operationId: getComponentBadge
      summary: Get a badge of one component
      tags: [feeds]
      traits: [published, mayBeMissing]
      parameters:
        - {name: component, in: path, required: true, schema: {type: string}, example: payments}
      responses: *badge

  /widget.js:
    get:
      operationId: getWidget
      summary: Get the script that shows the banner on another site
      tags: [feeds]
      traits: [anyone, cached]
      responses:
        "200":
          description: The script.
          content:
            text/javascript: {schema: {type: string}}

  /openapi.json:
    get:
      operationId: getOpenAPI
      summary: Get this document
      tags: [feeds]
      traits: [anyone, limited, cached]
      responses:
        "200":
          description: The document.
          content:
            application/json: {schema: {type: object, additionalProperties: true}}

  /unsubscribe/{token}:
    post:
      operationId: unsubscribe
      summary: End a subscription with one click
      description: The target of a mail's `List-Unsubscribe` header (RFC 8058). The body is not read.
      tags: [feeds]
      traits: [anyone, limited]
      parameters:
        - {name: token, in: path, required: true, description: From the mail. It is the only credential., schema: {type: string}}
      responses:
        "200":
          description: The subscription is over.
          content: &page
            text/html: {schema: {type: string}}
        "404": {description: The link does not work., content: *page}
        "503": {description: The portal cannot reach its database., content: *page}
