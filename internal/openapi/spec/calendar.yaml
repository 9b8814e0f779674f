tags:
  - {name: calendar, description: Maintenance that recurs by the wall clock of a time zone. There can be 50 series.}

paths:
  /api/v1/status/maintenance/series:
    get:
      operationId: listSeries
      summary: List the series with their next occurrences
      tags: [calendar]
      traits: [maintainer]
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SeriesList"}
    post:
      operationId: setSeries
      summary: Add or edit a series
      description: Posting a series that is already there changes nothing. `listSeries` has its id.
      tags: [calendar]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SeriesRequest"}
            example: {reason: Weekly database backups., timeZone: Europe/Berlin, frequency: weekly, weekdays: [tuesday],
              startTime: "03:00", duration: 2h}

  /api/v1/status/maintenance/series/remove:
    post:
      operationId: removeSeries
      summary: Remove a series
      description: An occurrence that is running goes on.
      tags: [calendar]
      traits: [change]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RemoveSeriesRequest"}
            example: {id: rs-12}

  /api/v1/status/maintenance/occurrence/skip:
    post:
      operationId: skipOccurrence
      summary: Skip an occurrence, or bring it back
      tags: [calendar]
      traits: [change, mayConflict]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SkipOccurrenceRequest"}
            example: {id: rs-12-20300129, reason: Release week.}

  /api/v1/status/maintenance/occurrence/move:
    post:
      operationId: moveOccurrence
      summary: Give an occurrence other times, or its usual ones
      tags: [calendar]
      traits: [change, mayConflict]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/MoveOccurrenceRequest"}
            example: {id: rs-12-20300129, scheduledStartAt: "2030-01-30T03:00:00+01:00"}

components:
  schemas:
    Frequency: {type: string, enum: [daily, weekly, monthly]}
    SeriesRequest:
      type: object
      additionalProperties: false
      required: [reason, timeZone, frequency, startTime, duration]
      properties:
        id:
          description: The series to edit. Only `firstDate`, `blocking` and `affectedScopes` keep their values if left out.
          type: string
        reason: {$ref: "#/components/schemas/Reason"}
        timeZone: {type: string, description: A name such as `Europe/Berlin`.}
        frequency: {$ref: "#/components/schemas/Frequency"}
        interval: {type: integer, minimum: 1, maximum: 99, default: 1, description: Counted from `firstDate`.}
        weekdays: {type: array, items: {type: string}, description: Such as `monday` or `thu`. For `weekly` and with `monthWeek`.}
        monthDay: {type: integer, minimum: 1, maximum: 31, description: For `monthly`. A shorter month takes its last day.}
        monthWeek: {type: string, enum: [first, second, third, fourth, last], description: In place of `monthDay`.}
        startTime: {type: string, description: "Such as `03:00`."}
        duration: {type: string, description: Such as `1h30m`. Whole minutes up to `168h`; less than the time to the next occurrence.}
        firstDate: {type: string, format: date}
        lastDate: {type: string, format: date}
        blocking: {type: boolean, description: True by default.}
        affectedScopes: {type: array, items: {type: string}}
    RemoveSeriesRequest:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: string}
        reason: {$ref: "#/components/schemas/Note"}
    SkipOccurrenceRequest:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: string}
        reason: {$ref: "#/components/schemas/Note"}
        undo: {type: boolean}
    MoveOccurrenceRequest:
      description: It takes either `scheduledStartAt` or `undo`.
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: string}
        scheduledStartAt: {type: string, format: date-time}
        estimatedEndAt: {type: string, format: date-time, description: Without it the series' duration holds.}
        undo: {type: boolean}

    SeriesList:
      type: object
      required: [series]
      properties:
        series: {type: array, items: {$ref: "#/components/schemas/Series"}}
    Series:
      type: object
      required: [id, reason, timeZone, frequency, interval, weekdays, monthDay, monthWeek, startTime, duration, firstDate,
        lastDate, blocking, affectedScopes, description, occurrences]
      properties:
        id: {type: string}
        reason: {type: string}
        timeZone: {type: string}
        frequency: {$ref: "#/components/schemas/Frequency"}
        interval: {type: integer}
        weekdays: {type: array, items: {type: string, enum: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]}}
        monthDay: {type: integer, description: 0 if the rule has none.}
        monthWeek: {type: string, enum: ["", first, second, third, fourth, last]}
        startTime: {type: string}
        duration: {type: string}
        firstDate: {type: string, format: date}
        lastDate: {type: string, format: date, nullable: true}
        blocking: {type: boolean}
        affectedScopes: {type: array, items: {type: string}}
        description: {type: string, description: The rule in words.}
        occurrences: {type: array, maxItems: 20, items: {$ref: "#/components/schemas/Occurrence"}}
    Occurrence:
      type: object
      required: [id, state, moved, scheduledStartAt]
      properties:
        id: {type: string, description: Also the id of its window. A move does not change it.}
        state: {type: string, enum: [planned, announced, running, skipped]}
        moved: {type: boolean}
        scheduledStartAt: {type: string, format: date-time}
        estimatedEndAt: {type: string, format: date-time}
