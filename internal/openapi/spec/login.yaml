tags:
  - {name: login, description: Signing in as an operator. A program uses an API token instead.}

paths:
  /api/v1/auth/login:
    post:
      operationId: logIn
      summary: Get a JWT that lasts an hour
      description: Every wrong attempt gets the same 401.
      tags: [login]
      traits: [anyone, body, limited, mayBeUnavailable]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/LoginRequest"}
            example: {email: oncall@acme.example, password: correct horse battery staple, code: "287082"}
      responses:
        "200":
          description: The JWT.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Login"}
        "401": {$ref: "#/components/responses/Unauthenticated"}

components:
  schemas:
    LoginRequest:
      type: object
      additionalProperties: false
      required: [email, password, code]
      properties:
        email: {type: string}
        password: {type: string, format: password}
        code: {type: string, description: A TOTP code or a recovery code. Each works once.}
    Login:
      type: object
      required: [accessToken, expiresAt]
      properties:
        accessToken: {type: string}
        expiresAt: {type: string, format: date-time}
