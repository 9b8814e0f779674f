package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

// A manualPlan is what a page leaves to its reader. Without one, its commands run
// as they stand, beside a new portal and with an admin's token in PORTAL_TOKEN.
type manualPlan struct {
	// ownPortal is for a page that starts its portal itself.
	ownPortal bool
	// files are written to the working folder, and copies are taken there from the module.
	files  map[string]string
	copies []string
	// programs are those beyond the everyday ones. Without one, the page is skipped.
	programs []string
	// prepare returns further variables.
	prepare func(*testing.T) []string
	// before has what to run ahead of each command that starts with the key.
	before map[string]string
	// substitutes has what to put in place of the key.
	substitutes map[string]string
	// notRun has the reason to leave out the block that starts with the key.
	notRun map[string]string
}

// exampleVariables are those that the examples of portal.yaml name. The check connects to nothing.
var exampleVariables = []string{
	"ORDERS_DB_URL=postgres://db.acme.example/orders", "PROXY_RANGE=192.0.2.0/24", "SMTP_URL=smtp://mail.acme.example",
	"SLACK_URL=https://chat.acme.example/hook", "HOOK_URL=https://hooks.acme.example", "HOOK_SECRET=whsec_" + strings.Repeat("abcd", 8),
}

func manualPlans() map[string]manualPlan {
	const password = " <<<'a long enough password'"
	return map[string]manualPlan{
		"README.md": {
			ownPortal: true,
			programs:  []string{"caddy"},
			copies:    []string{"examples/caddy/Caddyfile"},
			before:    map[string]string{"curl -i -X POST": "listening 3000; listening 8000"},
		},
		"docs/alerts.md": {notRun: map[string]string{"receivers:": "it is Alertmanager's file"}},
		"docs/backup.md": {
			prepare: withPostgres,
			before: map[string]string{
				"portal backup portal.backup  ": "portal user add oncall@acme.example --role ADMIN" + password,
				"portal restore portal.backup ": "stop_serving; mv data old; mkdir data; cp old/secret.key data",
				"portal restore --new-key":      "stop_serving; unset PORTAL_SECRET_KEY PORTAL_DATABASE_URL; rm -rf data",
			},
			substitutes: map[string]string{
				"portal backup portal.backup\n":       "rm portal.backup; portal backup portal.backup\n",
				"postgres://portal@db.example/portal": `"$POSTGRES"`,
				"reset oncall@acme.example":           "reset oncall@acme.example" + password,
			},
		},
		"docs/benchmarks.md": {notRun: map[string]string{"make bench": "it takes minutes and both cores; bench/ has tests of its own"}},
		"docs/commands.md": {
			substitutes: map[string]string{
				"--role ADMIN":           "--role ADMIN" + password,
				"reset ada@acme.example": "reset ada@acme.example" + password,
				"./migrate up":           "sleep 0",
			},
		},
		"docs/configuration.md": {
			ownPortal: true,
			files: map[string]string{"portal.yaml": `page:
  homepage: https://acme.example
  titel: Acme
scopes:
  - id: checkout
    impact: high
  - id: exports
    label: Exports
    impact: medium
`},
		},
		"docs/escalation-client.md": {
			substitutes: map[string]string{"PRINCIPAL [--source NAME] [--json]": "ab12 --source default --json"},
		},
		"docs/escalation-rollout.md": {
			ownPortal: true,
			files:     map[string]string{"candidate.yaml": "escalation: {payments: {minSamples: 2}}", "events.jsonl": forgeriesAt(0, 1, 2, 3, 4, 5, 9)},
		},
		"docs/incidents.md": {
			substitutes: map[string]string{`["payments"]}'`: `["payments"]}' >opened; ID=$(sed 's/^{"id":"\([^"]*\).*/\1/' opened)`},
		},
		"docs/installing.md": {
			ownPortal:   true,
			programs:    []string{"find", "gzip", "install", "openssl", "sha256sum", "sort", "tar"},
			prepare:     withPostgres,
			before:      map[string]string{"make dist": "stop_serving"},
			substitutes: map[string]string{"postgres://portal:password@db.example.com/portal": `"$POSTGRES"`},
			notRun: map[string]string{
				"docker build":   "it needs a Docker engine, and downloads images",
				"docker compose": "it needs a Docker engine, and downloads images",
				"sudo useradd":   "it installs a service on the machine",
			},
		},
		"docs/integrating.md": {
			files:  map[string]string{"portal.yaml": "scopes: [{id: checkout, paths: [/v1/charges]}]"},
			notRun: map[string]string{"go mod edit": "it downloads modules"},
		},
		"docs/operating.md": {
			substitutes: map[string]string{"render >": "echo 'page: {title: Acme}' >"},
			notRun:      map[string]string{"scrape_configs:": "it is Prometheus's file"},
		},
		"docs/probes.md": {substitutes: map[string]string{"- {id: primary": "dependencies:\n- {id: primary"}},
		"docs/redaction.md": {
			ownPortal:   true,
			substitutes: map[string]string{"@db/": "@localhost/", "10.0.3.7:5432": "127.0.0.1:5432"},
		},
		"docs/statuspage.md": {
			// A portal answers as Statuspage does, so the one that runs is the old page.
			before: map[string]string{
				"portal import": `portal import statuspage "$CLONE/internal/statuspage/testdata"; mkdir new; cd new`,
			},
			substitutes: map[string]string{"https://status.acme.example": "http://127.0.0.1:8080"},
		},
		"examples/shop/README.md": {before: map[string]string{"curl": "TOKEN=$PORTAL_TOKEN"}},
		"examples/signed/README.md": {
			ownPortal: true,
			programs:  []string{"kill", "xargs"},
			prepare: func(t *testing.T) []string {
				signedCommand(t)
				return nil
			},
			// A busy machine may need longer than the page sleeps.
			substitutes: map[string]string{
				"& sleep 1":       "& listening 8081",
				"kill $!":         "kill $!; wait",
				"done; sleep 3":   "done; for port in 8081 8082; do logged adopted $port.log; listening $port; done",
				"orders; sleep 1": "orders; logged level=blocked 8082.log",
				`"; sleep 1`:      `"; logged reason=released 8082.log`,
			},
		},
	}
}

func withPostgres(t *testing.T) []string { return []string{"POSTGRES=" + testenv.PostgresDatabase(t)} }

func forgeriesAt(seconds ...int) string {
	var lines strings.Builder
	for _, second := range seconds {
		fmt.Fprintf(&lines, `{"op":"verify","principal":"ab12","outcome":"invalid","metered":true,"time":"2026-01-02T12:00:%02dZ"}`+"\n", second)
	}
	return lines.String()
}

func (p manualPlan) toRun(blocks []codeBlock) []codeBlock {
	return slices.DeleteFunc(blocks, func(block codeBlock) bool { return entryFor(p.notRun, block.text) != "" })
}

// commands returns all that is to be typed, with the preparations in their places.
func (p manualPlan) commands(blocks []codeBlock) (commands []shellCommand) {
	if !p.ownPortal {
		commands = []shellCommand{{text: "export PORTAL_TOKEN=$(portal token create --name manual --role ADMIN)"}, {text: "portal serve"}}
	}
	for _, block := range blocks {
		block.text = p.substitute(block.text)
		for _, command := range block.commands() {
			if preparation := entryFor(p.before, command.text); preparation != "" {
				commands = append(commands, shellCommand{text: preparation, line: command.line})
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func (p manualPlan) substitute(text string) string {
	for from, to := range p.substitutes {
		text = strings.ReplaceAll(text, from, to)
	}
	return text
}

// entryFor returns the value of the key that the text starts with, if any.
func entryFor(entries map[string]string, text string) string {
	for start, entry := range entries {
		if strings.HasPrefix(text, start) {
			return entry
		}
	}
	return ""
}
