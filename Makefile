# Building and testing need only Go. "race" also needs a C compiler, "lint"
# golangci-lint and Node.js, and "dist" tar, zip and sha256sum.

PACKAGES ?= ./...
TESTFLAGS ?=
FUZZTIME ?= 30s

BINARY ?= portal
# Without one, the binary reports the commit that it was built from.
VERSION ?=
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

# gotest is "go test" that also says which tests were skipped, and why.
GOTEST := go run ./internal/testenv/gotest
TEMPL_FLAGS := $(shell sed -n 's/^\([a-z-]*\): *\([^ ]*\).*/-\1=\2/p' templ.yaml)

.PHONY: build dist generate shop test race fuzz bench validate-public-status lint lint-go lint-templ lint-js

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w -X github.com/statusportal/portal/internal/buildinfo.version=$(VERSION)' -o $(BINARY) ./cmd/portal

dist:
	deploy/dist.sh $(DIST) $(or $(VERSION),$(shell git describe --tags --always --dirty),devel) $(PLATFORMS)

generate:
	go tool templ generate $(TEMPL_FLAGS)

# PORTAL_ADDRESS and SHOP_ADDRESS override the addresses, which must be loopback.
shop:
	@exec examples/shop/run.sh

test:
	$(GOTEST) -timeout=30m $(TESTFLAGS) $(PACKAGES)

# The end-to-end tests drive a binary of their own, which the detector would not see.
race:
	$(GOTEST) -race -timeout=30m $(TESTFLAGS) $$(go list $(PACKAGES) | grep -v '/e2e$$')

# Go fuzzes one target at a time; each gets FUZZTIME.
fuzz:
	set -e; targets=$$(go test -list='^Fuzz' ./domain/redact | grep '^Fuzz'); \
	for target in $$targets; do \
		go test -run='^$$' -fuzz="^$$target$$" -fuzztime=$(FUZZTIME) ./domain/redact; \
	done

# Linux only; needs wrk, and nginx with nchan. BENCHFLAGS=-h lists the flags.
bench:
	@go run ./bench $(BENCHFLAGS)

validate-public-status:
	$(GOTEST) -count=1 -run='^TestPublicStatus' $(TESTFLAGS) ./e2e

lint: lint-go lint-templ lint-js

lint-go:
	go vet $(PACKAGES)
	golangci-lint run $(PACKAGES)
	go mod tidy -diff

# "templ fmt -fail" would rewrite the files that it checks.
lint-templ:
	go tool templ generate -check $(TEMPL_FLAGS)
	set -e; for file in $$(find views -name '*.templ'); do \
		go tool templ fmt -stdin-filepath="$$file" <"$$file" | diff -u "$$file" -; \
	done

lint-js: node_modules/.package-lock.json
	node_modules/.bin/eslint --max-warnings=0 .
	node_modules/.bin/tsc --checkJs --strict --noEmit

node_modules/.package-lock.json: package-lock.json
	npm ci
