package config_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
)

func TestExpansion(t *testing.T) {
	env := vars{"NAME": "Acme", "EMPTY": "", "NESTED": "${NAME}", "YAML": "a: [b, #c"}
	tests := map[string]string{
		"${NAME} and ${NAME}":           "Acme and Acme",
		"'${NAME}${EMPTY}'":             "Acme",
		"$NAME $$ ${} ${1} ${NAME:-x}$": "$NAME $$ ${} ${1} ${NAME:-x}$",
		"$${NAME}":                      "$Acme",
		"${NESTED}":                     "${NAME}",
		"${YAML}":                       "a: [b, #c",
		"Plain # ${UNSET}":              "Plain",
	}
	for written, want := range tests {
		if got := mustLoad(t, "page:\n  title: "+written, env).Page.Title; got != want {
			t.Errorf("title %s = %q, want %q", written, got, want)
		}
	}
}

func TestPublicUseMakesAVariableNoSecret(t *testing.T) {
	loaded := mustLoad(t, `
page: {title: "${BRAND}"}
gate: {exemptPaths: ["/hooks/${HOOK}", "/${BRAND}"]}
rateLimit: {rate: "${RATE}"}
`, vars{"BRAND": "acme", "HOOK": "unguessable", "RATE": "200", "UNUSED": "x"})

	want := redact.Known{VariableNames: []string{"BRAND", "HOOK", "RATE"}, Secrets: []string{"unguessable"}}
	if d := diff(want, loaded.Known); d != "" {
		t.Error(d)
	}
}

func TestProblemsNeverShowAVariablesValue(t *testing.T) {
	problems := problemsOf(t, `
page: {homepage: "${V}", logo: "${V}", timezone: "${V}"}
scopes: [{id: "${V}", impact: "${V}", paths: ["${V}"]}, {id: "${ID}"}, {id: "${ID}"}, {id: "${ID}-"}]
components: [{id: a, scope: "x${V}"}]
redaction: {internalDomains: ["${V}"]}
trustedProxies: ["${V}"]
rateLimit: {rate: "${V}", burst: "${V}"}
`, vars{"V": "hush hush", "ID": "hush"})

	if len(problems) != 13 || strings.Contains(problems.Error(), "hush") {
		t.Errorf("want 13 problems that show no value, got:\n%v", problems)
	}
}
