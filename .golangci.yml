version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting

  settings:
    # Imports point inward: cmd → handlers → views, internal → domain, and
    # client → domain. A "pkg" is a prefix unless it ends in "$".
    depguard:
      rules:
        domain:
          files: ["${base-path}/domain/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/statusportal/portal/domain
          deny:
            - { pkg: github.com/statusportal/portal, desc: the domain depends on no other layer }
            - { pkg: github.com/a-h/templ, desc: the domain renders nothing }
            - { pkg: database/sql, desc: the domain stores nothing }
            - { pkg: net/http, desc: the domain uses no network }
            - { pkg: os, desc: the domain uses no disk or environment }
        client:
          files: ["${base-path}/client/**", "!${base-path}/client/rivergate/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/statusportal/portal/client
            - github.com/statusportal/portal/domain
          deny:
            - { pkg: github.com/statusportal/portal, desc: the client shares only the domain with the server }
            - { pkg: github.com/a-h/templ, desc: applications must not link the server's libraries }
            - { pkg: github.com/riverqueue, desc: applications must not link the server's libraries }
        rivergate:
          files: ["${base-path}/client/rivergate/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/riverqueue/river$
            - github.com/riverqueue/river/rivertype
            - github.com/statusportal/portal/client
            - github.com/statusportal/portal/domain
        inner-layers:
          files: ["${base-path}/internal/**", "${base-path}/views/**"]
          deny:
            - { pkg: github.com/statusportal/portal/cmd, desc: imports point inward }
            - { pkg: github.com/statusportal/portal/handlers, desc: imports point inward }
        views:
          files: ["${base-path}/views/**", "!$test"]
          deny:
            - { pkg: github.com/statusportal/portal/internal, desc: views render the values that they are given }
        echo:
          # The benchmarks compare the portal with a bare Echo server.
          files: ["$all", "!${base-path}/handlers/**", "!${base-path}/bench/bare/**"]
          deny:
            - { pkg: github.com/labstack/echo, desc: Echo stays in handlers/ }
        gorm:
          files: ["$all", "!${base-path}/internal/store/**"]
          deny:
            - { pkg: gorm.io, desc: GORM stays in internal/store/ }

    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

    exhaustive:
      default-signifies-exhaustive: true

    gosec:
      excludes:
        - G104 # errcheck reports unchecked errors

    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      enable-default-rules: true
      rules:
        - name: exported
          arguments: [check-public-interface]

    thelper:
      # A function that takes a *testing.T is as often a test's body as a helper.
      test:
        begin: false

  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\('
      # Tests run programs, read files and invent secrets of their own choosing.
      - linters: [gosec]
        path: (_test\.go$|^e2e/|^internal/testenv/)
      # These requests and processes are bounded by the test that makes them.
      - linters: [noctx]
        path: (_test\.go$|^internal/testenv/)
        text: (httptest\.NewRequest|exec\.Command) must not be called

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/statusportal/portal

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
