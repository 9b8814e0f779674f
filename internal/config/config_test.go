package config_test

import (
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
)

const everyKey = `environment: staging
page: {title: Café Status, homepage: "https://acme.example", timezone: Europe/Berlin}
scopes:
  - {id: checkout, label: Checkout, impact: high, paths: [/v1/charges, /accounts/*/orders]}
  - {id: bulk-exports, impact: low}
gate: {exemptPaths: [/login]}
components:
  - {id: public-api, group: Platform}
  - {id: checkout, label: Pay, scope: checkout}
redaction: {internalDomains: [corp.acme.example]}
trustedProxies: [192.0.2.1, "2001:db8::/32"]
rateLimit: {rate: 0.5, burst: 10, sockets: 3}
`

func diff(want, got any) string {
	sameZone := cmp.Comparer(func(a, b *time.Location) bool { return a.String() == b.String() })
	return cmp.Diff(want, got, sameZone, cmpopts.EquateComparable(netip.Prefix{}))
}

func TestEveryKey(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	want := &config.Config{
		Page: config.Page{Title: "Café Status", Homepage: "https://acme.example", Zone: berlin},
		Catalog: &status.Catalog{
			Scopes: []status.Scope{
				{ID: "checkout", Label: "Checkout", Impact: status.HighImpact, Paths: []string{"/v1/charges", "/accounts/*/orders"}},
				{ID: "bulk-exports", Label: "Bulk exports", Impact: status.LowImpact},
			},
			Components: []status.Component{
				{ID: "public-api", Label: "Public API", Group: "Platform"},
				{ID: "checkout", Label: "Pay", Scope: "checkout"},
			},
			ExemptPaths: []string{"/login"},
			Environment: "staging",
		},
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32"), netip.MustParsePrefix("2001:db8::/32")},
		RateLimit:      config.RateLimit{Rate: 0.5, Burst: 10, Sockets: 3},
		Known:          redact.Known{InternalDomains: []string{"corp.acme.example"}},
	}
	if d := diff(want, mustLoad(t, everyKey, nil)); d != "" {
		t.Error(d)
	}
}

func TestDefault(t *testing.T) {
	want := &config.Config{
		Page:      config.Page{Title: "System status", Zone: time.UTC},
		Catalog:   status.BuiltinCatalog(),
		RateLimit: config.RateLimit{Rate: 200, Burst: 400, Sockets: 1000},
	}
	if d := diff(want, config.Default()); d != "" {
		t.Error(d)
	}
}

func TestSpellingsOfTheSameFile(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(everyKey)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, content, sameAs string }{
		{"comments only", "# nothing\n\n# yet", ""},
		{"byte-order mark only", "\ufeff", ""},
		{"markers only", "---\n...\n", ""},
		{"null sections", "page:\nscopes:\ncomponents: ~\ngate: null\nrateLimit: {rate: }\n", ""},
		{"empty text", `page: {title: "", homepage: "", logo: "", timezone: utc}`, ""},
		{"byte-order mark and CRLF", "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n"), everyKey},
		{"UTF-16", utf16, everyKey},
		{"document markers", "---\n" + everyKey + "---\n", everyKey},
		{"quoted numbers", `rateLimit: {rate: "5", burst: " 6 "}`, "rateLimit: {rate: 5, burst: 6}"},
		{"other types as text", "environment: off\npage: {title: 1.10}", "environment: 'off'\npage: {title: '1.10'}"},
		{"mapped address", "trustedProxies: ['::ffff:192.0.2.1']", "trustedProxies: [192.0.2.1]"},
		{"wildcard domain", "redaction: {internalDomains: ['*.Corp.example.']}", "redaction: {internalDomains: [corp.example]}"},
		{
			"case and spaces",
			"scopes: [{id: ' Pay ', impact: ' LOW'}]\ncomponents: [{id: API, scope: 'PAY '}]",
			"scopes: [{id: pay, impact: low}]\ncomponents: [{id: api, scope: pay}]",
		},
		{
			"anchors",
			"scopes: [{id: &id pay, paths: &paths [/a]}]\ngate: {exemptPaths: *paths}\ncomponents: [{id: *id}]",
			"scopes: [{id: pay, paths: [/a]}]\ngate: {exemptPaths: [/a]}\ncomponents: [{id: pay}]",
		},
		{
			"merge keys, of which the own and then the first win",
			"components: [&a {id: a, group: A}, &b {id: b, group: B, label: L}, {<<: [*a, *b], id: c}]",
			"components: [{id: a, group: A}, {id: b, group: B, label: L}, {id: c, group: A, label: L}]",
		},
		{"merge of itself", "page: &page {<<: *page, title: T}", "page: {title: T}"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if d := diff(mustLoad(t, test.sameAs, nil), mustLoad(t, test.content, nil)); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestEitherListReplacesTheBuiltinCatalog(t *testing.T) {
	builtin := status.BuiltinCatalog()
	builtin.ExemptPaths, builtin.Environment = []string{"/login"}, "staging"
	tests := map[string]*status.Catalog{
		"gate: {exemptPaths: [/login]}\nenvironment: staging": builtin,
		"scopes: []":            {Environment: "production"},
		"scopes: [{id: a}]":     {Environment: "production", Scopes: []status.Scope{{ID: "a", Label: "A", Impact: status.HighImpact}}},
		"components: [{id: _}]": {Environment: "production", Components: []status.Component{{ID: "_", Label: "_"}}},
	}
	for content, want := range tests {
		if d := diff(want, mustLoad(t, content, nil).Catalog); d != "" {
			t.Errorf("%s: %s", content, d)
		}
	}
}

func TestDocumentedExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")

	folder := t.TempDir()
	writeFile(t, folder, "logo.svg", svg)
	variables := vars{"PROXY_RANGE": "192.0.2.0/24", "SMTP_URL": "smtp://mail.acme.example", "SLACK_URL": "https://chat.acme.example/hook"}
	loaded, err := config.Load(writeFile(t, folder, "portal.yaml", example), variables.lookup)
	if err != nil {
		t.Fatal(err)
	}
	if loaded.Page.Title != "Acme Status" || loaded.Page.Logo == nil {
		t.Errorf("page = %+v, want the example's title and logo", loaded.Page)
	}
	for _, option := range config.Options() {
		if !strings.Contains(string(page), "`"+option.Variable+"`") {
			t.Errorf("%s is not documented", option.Variable)
		}
	}
}
