package config_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

func TestNotices(t *testing.T) {
	secret := "whsec_" + base64.StdEncoding.EncodeToString([]byte(strings.Repeat("s", 24)))
	loaded := mustLoad(t, `
email: {url: "${SMTP_URL}", from: "Acme <status@example.test>"}
notify:
  - {type: Webhook, name: Audit, url: "https://example.test/hushhush", secret: `+secret+`}
  - {type: slack, url: "https://example.test/other"}
`, vars{"SMTP_URL": "smtps://portal:hush%2Fhush@mail.example.test"})

	notices := loaded.Notices
	email := notices.Email
	got := fmt.Sprintln(email.Host, email.Port, email.ImplicitTLS, email.User, email.Password.Reveal(), email.From.Address)
	if want := "mail.example.test 465 true portal hush/hush status@example.test\n"; got != want {
		t.Errorf("email is %q, want %q", got, want)
	}
	if first := notices.Channels[0]; first.Type != config.Webhook || first.Name != "Audit" || first.Secret.Reveal() != secret {
		t.Errorf("the first channel is %+v", first)
	}
	for _, want := range []string{"hush/hush", "hush%2Fhush", "https://example.test/hushhush", secret} {
		if !slices.Contains(loaded.Known.Secrets, want) {
			t.Errorf("%q is not among the secrets", want)
		}
	}
	if printed := fmt.Sprintf("%+v %+v", notices, *email); strings.Contains(printed, "hush") {
		t.Errorf("printing gives %s", printed)
	}
	if config.Default().Notices.HasEmail() {
		t.Error("the default has email")
	}
}

func TestNoticeProblems(t *testing.T) {
	const from, hook = "email:\n  from: a@example.test\n", "notify:\n  - {type: slack, name: A, url: 'https://example.test/hush'}\n"
	for content, cause := range map[string]string{
		"# c\nemail:\n  from: a@example.test":                                    "email.url is required",
		"email:\n  url: smtp://example.test\n  from: nobody":                     "email.from must be an address",
		from + "  url: https://example.test":                                     "must have the form smtp://",
		from + "  url: smtp://a:hush/hush@example.test":                          "percent-encoded",
		from + "  url: smtp://example.test:70000":                                "must have the form smtp://",
		from + "  url: smtp://hush@example.test":                                 "both a user and a password",
		from + "  url: ${UNSET}":                                                 "UNSET, which is not set",
		hook + "  - {type: teams, url: 'https://example.test'}":                  "must be webhook, slack or discord",
		hook + "  - {type: slack}":                                               "notify[1].url is required",
		hook + "  - {type: slack, url: example.test/hush}":                       "starts with https://",
		hook + "  - {type: slack, url: 'https://example.test/hush'}":             "the same as on line 2",
		hook + "  - {type: slack, name: a, url: 'https://example.test'}":         "already used on line 2",
		hook + "  - {type: webhook, url: 'https://example.test', secret: hush}":  "must be whsec_",
		hook + "  - {type: webhook, url: 'https://example.test', secrets: hush}": `did you mean "secret"`,

		hook + "  - {type: slack, url: 'https://example.test', secret: whsec_" + strings.Repeat("A", 32) + "}": "only for the type webhook",
	} {
		problems := problemsOf(t, content, nil)
		if len(problems) != 1 || problems[0].Line != 3 || !strings.Contains(problems[0].Cause, cause) || strings.Contains(problems.Error(), "hush") {
			t.Errorf("%q gives %v, want line 3 and %q", content, problems, cause)
		}
	}
}
