package config_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

func problemsOf(t *testing.T, content string, env vars) config.Problems {
	t.Helper()
	loaded, err := load(t, content, env)
	problems, ok := errors.AsType[config.Problems](err)
	if !ok || loaded != nil {
		t.Fatalf("Load = %v, %v; want problems alone", loaded, err)
	}
	return problems
}

func TestOneProblem(t *testing.T) {
	tests := []struct {
		content string
		line    int
		cause   string
	}{
		// Syntax.
		{"page:\n\ttitle: T", 2, "a tab is used as indentation"},
		{"# c\npage:\n  title: T\n\tlogo: l\ngate:", 4, "a tab is used as indentation"},
		{"\ufeffpage:\r\n  title: T\r\n \tlogo: l\r\n", 3, "a tab is used as indentation"},
		{"# c\npage:\n  title: T\ngate:\n    exemptPaths: []\n  other: 1\nscopes:", 6, "does not line up"},
		{"gate:\npage:\n  title: Acme: Status\nscopes:", 3, "a colon is out of place"},
		{"gate:\npage:\n  title: 'Acme\nscopes:\n", 3, "a quote is not closed"},
		{"gate:\ntrustedProxies: [192.0.2.1\npage:\n  title: T\n", 2, "not closed"},
		{"gate:\npage: {title: ${T}}\nscopes:", 2, `lacks its quotes, as in "${NAME}"`},
		{"# c\nenvironment:\u00a0test\n\n# c\npage:", 2, "a no-break space"},
		{"page:\n  title:\u00a0Acme", 2, "a no-break space"},
		{"page:\n\u00a0\u00a0title: Acme", 2, "a no-break space"},
		{"scopes:\n  -\u00a0id: checkout", 2, "a no-break space"},
		{"```yaml\npage:\n```", 1, "Markdown code fence"},
		{"gate:\ntrustedProxies: [::1]", 2, "needs quotes"},
		{"redaction:\n  internalDomains: [*.corp.example]", 2, "needs quotes"},
		{"gate:\npage: *missing\nscopes:", 2, "unknown anchor"},
		{"gate:\npage:\n  title: Caf\xe9 Status\nscopes:", 3, "not UTF-8"},
		{"gate:\npage: {title: \x00}", 2, "control character"},
		{"gate:\n---\npage:", 2, "another YAML document"},
		{"page:\n  title: !env TITLE", 2, `page.title has the YAML tag "!env"`},
		// Keys.
		{"gate:\nratelimit: {}", 2, `unknown key "ratelimit"; did you mean "rateLimit"?`},
		{"page:\n  titel: T", 2, `unknown key "titel" in page; did you mean "title"?`},
		{"gate: {exempt_paths: []}", 1, `did you mean "exemptPaths"?`},
		{"page:\n  colour: red", 2, "the keys here are homepage, logo, timezone and title"},
		{"page:\n  title: A\n  title: B", 3, `the key "title" is given twice in page, first on line 2`},
		{"? [a]\n: b", 1, "a key must be a word, not a list"},
		{"page: {<<: 1}", 1, "what << merges in page must be keys and values"},
		// Types.
		{"- a", 1, "the file must be keys and values, not a list"},
		{"page: Acme", 1, "page must be keys and values, not a single value"},
		{"page:\n  title: [a]", 2, "page.title must be text, not a list"},
		{"scopes:\n  id: a", 2, "scopes must be a list, not keys and values"},
		{"scopes: [a]", 1, "scopes[0] must be keys and values"},
		{"scopes:\n  - id: a\n  -", 3, "scopes[1] is empty"},
		// The catalog.
		{"scopes:\n  - label: A", 2, "scopes[0].id is required"},
		{"scopes:\n  - id: a\n  - id: ' A'", 3, `scopes[1].id " A" is already used on line 2`},
		{"components:\n  - &a {id: a}\n  - *a", 2, "is already used"},
		{"scopes: [{id: ALL}]", 1, "is reserved"},
		{"scopes:\n  - id: a-b\n  - id: a_b", 3, "same name in the capabilities as the id on line 2"},
		{"scopes: [{id: a.b}]\ncomponents: [{id: c, scope: a.b}]", 1, `a to z, 0 to 9, - and _, not "a.b"`},
		{"components: [{id: café}]", 1, "a to z"},
		{"components: [{id: ''}]", 1, "1 to 64"},
		{"components:\n  - id: a\n    scope: payments", 3, `"payments" is not one of the scopes in this file`},
		{"scopes: [{id: a, impact: medium}]", 1, `must be high or low, not "medium"`},
		{"scopes: [{id: a, paths: [v1]}]", 1, "must start with /"},
		{"gate: {exemptPaths: ['/a?b=c']}", 1, "must be a path alone"},
		{"gate: {exemptPaths: [/a//b]}", 1, "must not hold //"},
		{"gate: {exemptPaths: [/a/../b]}", 1, ".. segment"},
		{"gate: {exemptPaths: [/a/**]}", 1, "one whole segment"},
		{"gate: {exemptPaths: [/a/:id]}", 1, "names a parameter"},
		{"gate: {exemptPaths: [/100%]}", 1, "hexadecimal"},
		// Other values.
		{`page: {title: "a\nb"}`, 1, "must be one line"},
		{"page: {title: " + strings.Repeat("é", 101) + "}", 1, "at most 100 characters"},
		{"page: {homepage: 'javascript:alert(1)'}", 1, "http or https URL"},
		{"page: {homepage: acme.example}", 1, "http or https URL"},
		{"page: {homepage: 'https://me:pw@acme.example'}", 1, "must not hold a user name"},
		{"page: {timezone: Mars/Olympus}", 1, `time zone such as UTC or Europe/Berlin, not "Mars/Olympus"`},
		{"page: {timezone: Local}", 1, "time zone"},
		{"trustedProxies: [proxy.example]", 1, "must be an IP address or a range"},
		{"trustedProxies: [192.0.2.7/24]", 1, "is not the start of its range"},
		{"redaction: {internalDomains: ['https://corp.example']}", 1, "must be a domain name"},
		{"rateLimit: {rate: 0}", 1, `must be a number from 0.01 to 1000000000, not "0"`},
		{"rateLimit: {rate: NaN}", 1, "must be a number"},
		{"rateLimit: {burst: 1.5}", 1, "must be a whole number from 1"},
		{"rateLimit: {sockets: 1000000001}", 1, "must be a whole number from 1"},
		{"gate:\nenvironment: ${STAGE}", 2, "environment refers to the variable STAGE, which is not set"},
	}
	for _, test := range tests {
		t.Run(test.cause, func(t *testing.T) {
			problems := problemsOf(t, test.content, nil)
			if len(problems) != 1 || problems[0].Line != test.line || !strings.Contains(problems[0].Cause, test.cause) {
				t.Errorf("%q gives\n%v\nwant line %d: %s", test.content, problems, test.line, test.cause)
			}
		})
	}
}

func TestAllProblemsAtOnceInOrder(t *testing.T) {
	problems := problemsOf(t, "rateLimit: {burst: 0}\ngates:\nscopes: [{}]\n", nil)
	want := fmt.Sprintf(`%[1]s:1: rateLimit.burst must be a whole number from 1 to 1000000000, not "0"
%[1]s:2: unknown key "gates"; did you mean "gate"?
%[1]s:3: scopes[0].id is required`, problems[0].File)
	if problems.Error() != want || filepath.Base(problems[0].File) != "portal.yaml" {
		t.Errorf("got\n%v\nwant\n%s", problems, want)
	}
}

func TestAliasesCannotMultiplyTheWork(t *testing.T) {
	var content strings.Builder
	content.WriteString("gate: {exemptPaths: &paths [" + strings.Repeat("/a,", 50_000) + "]}\nscopes:\n")
	for i := range 10_000 {
		fmt.Fprintf(&content, "- {id: s%d, paths: *paths}\n", i)
	}
	if problems := problemsOf(t, content.String(), nil); len(problems) != 1 || !strings.Contains(problems[0].Cause, "aliases") {
		t.Errorf("got %d problems, starting with %v", len(problems), problems[0])
	}
}

func TestUnreadableFiles(t *testing.T) {
	if _, err := config.Load(filepath.Join(t.TempDir(), "missing.yaml"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	largest := strings.Repeat("#", config.MaxFileSize)
	mustLoad(t, largest, nil)
	if _, err := load(t, largest+"#", nil); err == nil || !strings.Contains(err.Error(), "larger than 1024 KiB") {
		t.Errorf("large file: %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyKey)
	f.Add("page: &p {<<: [*p, {title: '${A}'}]}\n---\n\t- ]")
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "logo") {
			t.Skip("would read other files")
		}
		loaded, err := load(t, content, vars{"A": "a"})
		if (loaded == nil) == (err == nil) {
			t.Fatalf("Load = %v, %v", loaded, err)
		}
		problems, _ := errors.AsType[config.Problems](err)
		for _, problem := range problems {
			if problem.Line < 1 || strings.Contains(problem.Cause, "\n") {
				t.Errorf("problem is not one numbered line: %q", problem)
			}
		}
	})
}
