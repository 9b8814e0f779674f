package config_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/config"
)

func TestADraftReadsBackAsItWas(t *testing.T) {
	redactor := redact.New(redact.Known{})
	tests := map[string]string{
		"Costs in ${HOME}":         "Costs in $\u2060{HOME}",
		"two\r\nlines":             "two lines",
		strings.Repeat("я ", 80):   strings.TrimSpace(strings.Repeat("я ", 50)) + "…",
		strings.Repeat("${A}", 25): strings.Repeat("$\u2060{A}", 18) + "${…",
	}
	for _, name := range []string{"支付 API", "null", "~", "no", "1e3", "- a: b #c", "*all", "!important", "{x}", `it's "so"`, "$5", "%d", "🚀"} {
		tests[name] = name
	}
	for name, want := range tests {
		label := config.AsLabel(redactor.Redact(name))
		draft := config.Draft{
			Title: label, Zone: "Asia/Kolkata",
			Components: []status.Component{{ID: "012345678901", Label: label, Group: label, Description: label}},
			Groups:     []status.Group{{ID: "null", Label: label, Description: label}},
		}
		content, err := draft.Encode()
		if err != nil {
			t.Fatalf("%q: %v", name, err)
		}
		got := mustLoad(t, string(content), vars{"HOME": "/root", "A": "b"})
		if label != want || got.Page.Title != want || got.Page.Zone.String() != draft.Zone ||
			!slices.Equal(got.Catalog.Components, draft.Components) || !slices.Equal(got.Catalog.Groups, draft.Groups) {
			t.Errorf("%q became %q, want %q, in:\n%s", name, label, want, content)
		}
	}
}

func TestADraftWithoutComponentsHasNone(t *testing.T) {
	content, err := config.Draft{}.Encode()
	if err != nil || len(mustLoad(t, string(content), nil).Catalog.Components) > 0 {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestGroupsAndDescriptionsAreChecked(t *testing.T) {
	const components = "components: [{id: api, group: Core}]\n"
	for content, want := range map[string]string{
		components + "groups: [{id: api, label: Core}]":                         `"api" is already the id of a component`,
		components + "groups: [{id: a, label: Kore}]":                           `"Kore" is not the group of any component`,
		components + "groups: [{id: a, label: Core}, {id: b, label: Core}]":     `"Core" is already used on line 2`,
		components + "groups: [{id: a}]":                                        "label",
		"components: [{id: a, description: " + strings.Repeat("x", 1001) + "}]": "at most 1000 characters",
	} {
		if _, err := load(t, content, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", content, err, want)
		}
	}
}
