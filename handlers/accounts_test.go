package handlers_test

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/statusportal/portal/domain/access"
)

// shownIn returns the words in the element with this id, which must not nest its own kind.
func shownIn(t *testing.T, page response, id string) []string {
	t.Helper()
	start := regexp.MustCompile(`<(\w+) id="` + id + `"[^>]*>`).FindStringSubmatch(page.body)
	if start == nil {
		t.Fatalf("no element has the id %q\n%s", id, page.body)
	}
	_, rest, _ := strings.Cut(page.body, start[0])
	inner, _, _ := strings.Cut(rest, "</"+start[1]+">")
	return strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(inner, " ")))
}

// shownLink returns the path of the enrolment link on a page.
func (p *portal) shownLink(t *testing.T, page response) string {
	t.Helper()
	path, ok := strings.CutPrefix(shownIn(t, page, "enrolment-link")[0], p.origin())
	if !ok {
		t.Fatalf("the link %q is not on the portal", path)
	}
	return path
}

// enrolmentForm fills in the page at a link, as someone with an authenticator app would.
func (p *portal) enrolmentForm(t *testing.T, link string) url.Values {
	t.Helper()
	key := strings.Join(shownIn(t, p.do(request{path: link}), "totp-secret"), "")
	code, err := totp.GenerateCode(key, time.Now())
	must(t, err)
	password := rand.Text()
	return url.Values{"password": {password}, "passwordAgain": {password}, "code": {code}}
}

// operatorID returns the form that names an operator.
func (p *portal) operatorID(t *testing.T, email string) url.Values {
	t.Helper()
	users, err := p.auth.Users(t.Context(), host())
	must(t, err)
	i := slices.IndexFunc(users, func(user access.User) bool { return user.Email == email })
	if i < 0 {
		t.Fatalf("%s is no operator", email)
	}
	return url.Values{"id": {users[i].ID}}
}

// withFields returns a copy of a form with these names and values set.
func withFields(form url.Values, pairs ...string) url.Values {
	changed, _ := url.ParseQuery(form.Encode())
	for pair := range slices.Chunk(pairs, 2) {
		changed.Set(pair[0], pair[1])
	}
	return changed
}

func seeOther(path string) want {
	return want{status: http.StatusSeeOther, headers: headers{"Location": path}}
}

func TestTheSetupLinkEnrolsTheFirstAdmin(t *testing.T) {
	p, jar := newPortal(t, setup{}), newJar()
	secret, err := p.auth.SetupLink(t.Context())
	must(t, err)
	link := "/console/enrol/" + secret
	form := withFields(p.enrolmentForm(t, link), "email", "ada@example.com")
	unsent := texts(form.Get("password"), `value="`+form.Get("code"), secret)
	dead := want{status: 404, has: texts("This link no longer works"), lacks: texts("totp-secret", secret)}

	p.run(t, []row{
		{"the page", request{path: link}, want{
			status: 200, has: texts(`name="email"`, `class="qr"`, `href="otpauth://totp/`), lacks: texts(secret, "data:", "style="),
			headers: headers{"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "Set-Cookie": ""},
		}},
		{"an unknown link", request{path: link + "x"}, dead},
		{"a bad address", request{path: link, form: withFields(form, "email", `"><b>ada`)}, want{
			status: 422, has: texts("The address must be", `value="&#34;&gt;&lt;b&gt;ada"`), lacks: unsent,
		}},
		{"a short password", request{path: link, form: withFields(form, "password", "short", "passwordAgain", "short")}, want{
			status: 422, has: texts(`id="password-problem"`, "ada@example.com"), lacks: unsent,
		}},
		{"a slip in the password", request{path: link, form: withFields(form, "passwordAgain", "something else")}, want{
			status: 422, has: texts("The two passwords must be the same.", "ada@example.com"), lacks: unsent,
		}},
		{"a wrong code", request{path: link, form: withFields(form, "code", "12")}, want{
			status: 422, has: texts(`id="code-problem"`, "ada@example.com"), lacks: unsent,
		}},
		{"from another site", request{path: link, form: form, headers: headers{"Sec-Fetch-Site": "cross-site"}}, want{status: 403}},
		{"all correct", request{path: link, form: form, jar: jar}, want{
			status: 200, has: texts(`id="recovery-codes"`, `href="/console">Continue to the console`),
		}},
		{"signed in", request{path: "/console/operators", jar: jar}, want{status: 200, has: texts("ada@example.com")}},
		{"the link again", request{path: link}, dead},
		{"the form again", request{path: link, form: form}, dead},
	})
}

func TestAnInvitedOperatorEnrolsAndSignsIn(t *testing.T) {
	for _, base := range []string{"http://portal.test", "https://example.test/status"} {
		t.Run(base, func(t *testing.T) {
			p := newPortal(t, setup{base: base})
			admin, operators := p.signedIn(access.Admin), p.site.Path("/console/operators")
			invited := p.do(request{path: operators, jar: admin, form: url.Values{"email": {"bo@example.com"}, "role": {"MAINTAINER"}}})
			link := p.shownLink(t, invited)
			p.do(request{path: operators, jar: admin}).check(t, want{status: 200, has: texts(`id="invitations"`), lacks: texts(link)})
			p.do(request{path: link}).check(t, want{status: 200, has: texts("bo@example.com", "MAINTAINER"), lacks: texts(`name="email"`)})

			form := p.enrolmentForm(t, link)
			bo := &operator{email: "bo@example.com", password: form.Get("password")}
			if bo.RecoveryCodes = shownIn(t, p.do(request{path: link, form: form}), "recovery-codes"); len(bo.RecoveryCodes) != 10 {
				t.Fatalf("recovery codes = %q, want ten", bo.RecoveryCodes)
			}
			p.do(request{path: p.site.Path("/console/account"), jar: p.signIn(bo)}).
				check(t, want{status: 200, has: texts("MAINTAINER", "<dd>9</dd>"), lacks: bo.RecoveryCodes})
			p.do(request{path: operators, jar: admin}).
				check(t, want{status: 200, has: texts("bo@example.com"), lacks: texts(`id="invitations"`)})
		})
	}
}

func TestInvitationsAreCheckedAndRevoked(t *testing.T) {
	p := newPortal(t, setup{})
	admin := p.signedIn(access.Admin)
	invite := func(email, role string) request {
		return request{path: "/console/operators", jar: admin, form: url.Values{"email": {email}, "role": {role}}}
	}
	link := p.shownLink(t, p.do(invite("bo@example.com", "ADMIN")))
	pending, err := p.auth.Invitations(t.Context(), host())
	must(t, err)
	revoke := request{path: "/console/invitations/revoke", jar: admin, form: url.Values{"id": {pending[0].ID}}}

	p.run(t, []row{
		{"a bad address", invite("<b>cy", "ADMIN"), want{
			status: 422, has: texts(`value="&lt;b&gt;cy"`, `value="ADMIN" checked`, `id="email-problem"`), lacks: texts("<b>"),
		}},
		{"a bad role", invite("cy@example.com", "OWNER"), want{status: 422, has: texts("The role must be one of", `value="cy@example.com"`)}},
		{"an operator", invite("admin@example.com", "ADMIN"), want{status: 409, has: texts("The address already belongs to an operator.")}},
		{"revoke", revoke, seeOther("/console/operators")},
		{"the link is dead", request{path: link}, want{status: 404}},
		{"revoke again", revoke, want{status: 404, has: texts("There is no such invitation.")}},
	})
}

func TestChangesToAnOperatorApplyAtOnce(t *testing.T) {
	p := newPortal(t, setup{})
	admin, bo := p.signedIn(access.Admin), p.signedIn(access.Maintainer)
	adminID, boID := p.operatorID(t, "admin@example.com"), p.operatorID(t, "maintainer@example.com")
	act := func(jar http.CookieJar, action string, form url.Values) request {
		return request{path: "/console/operators/" + action, jar: jar, form: form}
	}
	lastAdmin := want{status: 409, has: texts("This is the last ADMIN")}

	p.run(t, []row{
		{"the last admin steps down", act(admin, "role", withFields(adminID, "newRole", "SERVICE")), lastAdmin},
		{"the last admin leaves", act(admin, "remove", adminID), lastAdmin},
		{"resetting oneself", act(admin, "reset", adminID), want{status: 409, has: texts("your own account")}},
		{"resetting nobody", act(admin, "reset", url.Values{"id": {"user_x"}}), want{status: 404, has: texts("no such operator")}},
		{"promote", act(admin, "role", withFields(boID, "newRole", "ADMIN")), seeOther("/console/operators")},
		{"promoted", request{path: "/console/audit", jar: bo}, want{status: 200, has: texts("to ADMIN, was MAINTAINER")}},
		{"step down", act(bo, "role", withFields(boID, "newRole", "MAINTAINER")), seeOther("/console/account")},
		{"stepped down", request{path: "/console/audit", jar: bo}, want{status: 403}},
		{"remove", act(admin, "remove", boID), seeOther("/console/operators")},
		{"removed", request{path: "/console", jar: bo}, seeOther("/console/sign-in")},
		{"no longer listed", request{path: "/console/operators", jar: admin}, want{
			status: 200, has: texts("The operator is removed"), lacks: texts("maintainer@example.com"),
		}},
	})

	p.addOperator("heir@example.com", access.Admin)
	p.do(act(admin, "remove", adminID)).check(t, seeOther("/console/sign-in"))
}

func TestAResetOperatorSetsUpAgain(t *testing.T) {
	p := newPortal(t, setup{})
	admin, bo := p.signedIn(access.Admin), p.signedIn(access.Maintainer)
	reset := p.do(request{path: "/console/operators/reset", jar: admin, form: p.operatorID(t, "maintainer@example.com")})
	link := p.shownLink(t, reset.check(t, want{status: 200, has: texts("Send this link to maintainer@example.com")}))

	p.run(t, []row{
		{"signed out", request{path: "/console", jar: bo}, seeOther("/console/sign-in")},
		{"listed", request{path: "/console/operators", jar: admin}, want{status: 200, has: texts("Cannot sign in", "Reset by"), lacks: texts(link)}},
		{"enrol", request{path: link, form: p.enrolmentForm(t, link), jar: bo}, want{status: 200}},
		{"signed in", request{path: "/console", jar: bo}, want{status: 200}},
	})
}

func TestATokenIsShownOnceAndRevoked(t *testing.T) {
	p := newPortal(t, setup{})
	admin := p.signedIn(access.Admin)
	create := func(name, role, lifetime string) request {
		return request{path: "/console/tokens", jar: admin, form: url.Values{"name": {name}, "role": {role}, "lifetime": {lifetime}}}
	}
	const name, escaped = `R&D "a" > b`, "R&amp;D &#34;a&#34; &gt; b"
	secret := shownIn(t, p.do(create(name, "MAINTAINER", "7")), "token-secret")[0]
	tokens, err := p.auth.Tokens(t.Context(), host())
	must(t, err)
	if lifetime := tokens[0].ExpiresAt.Sub(tokens[0].CreatedAt); lifetime != 7*24*time.Hour {
		t.Errorf("the token lasts %v, want 7 days", lifetime)
	}
	revoke := request{path: "/console/tokens/revoke", jar: admin, form: url.Values{"id": {tokens[0].ID}}}
	asText := want{status: 200, has: texts(escaped), lacks: texts(name, secret)}

	p.run(t, []row{
		{"it works", request{path: "/status/operator", token: secret}, want{status: 200}},
		{"the list", request{path: "/console/tokens", jar: admin}, asText},
		{"the audit trail", request{path: "/console/audit", jar: admin}, asText},
		{"its name again", create(name, "ADMIN", "30"), want{
			status: 409, has: texts("The name already belongs", `value="`+escaped, `value="ADMIN" checked`, `value="30" checked`),
		}},
		{"markup", create("<script>x</script>", "SERVICE", "7"), want{status: 422, has: texts("&lt;script&gt;x"), lacks: texts("<script>x")}},
		{"no role", create("ci", "", "7"), want{status: 422, has: texts(`id="role-problem"`)}},
		{"no days", create("ci", "SERVICE", "0"), want{status: 422, has: texts("The lifetime must be 1 to 365 days.")}},
		{"too many days", create("ci", "SERVICE", "366"), want{status: 422, has: texts(`id="lifetime-problem"`)}},
		{"an admin for ever", create("ci", "ADMIN", "never"), want{status: 422, has: texts("unlimited only for a SERVICE token")}},
		{"a service for ever", create("ci", "SERVICE", "never"), want{status: 200, has: texts("<dd>never</dd>")}},
		{"revoke", revoke, seeOther("/console/tokens")},
		{"it no longer works", request{path: "/status/operator", token: secret}, want{status: 401}},
		{"revoke again", revoke, want{status: 404, has: texts("There is no such token.")}},
	})
}

func TestChangingThePassword(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Service)
	here, elsewhere, next := p.signIn(ada), p.signIn(ada), rand.Text()
	form := withFields(ada.credentials(), "newPassword", next, "newPasswordAgain", next)
	change := func(pairs ...string) request {
		return request{path: "/console/account/password", jar: here, form: withFields(form, pairs...)}
	}
	refused := func(field string) want {
		return want{status: 422, has: texts(`id="` + field + `-problem"`), lacks: texts(ada.password, next, form.Get("code"))}
	}

	p.run(t, []row{
		{"a wrong password", change("password", "wrong"), refused("password")},
		{"a slip", change("newPasswordAgain", "other"), refused("newPasswordAgain")},
		{"too short", change("newPassword", "short", "newPasswordAgain", "short"), refused("newPassword")},
		{"all correct", change(), seeOther("/console/account")},
		{"still signed in here", request{path: "/console/account", jar: here}, want{status: 200, has: texts("Your password is changed")}},
		{"signed out elsewhere", request{path: "/console", jar: elsewhere}, seeOther("/console/sign-in")},
		{"the old password", request{path: "/console/sign-in", form: ada.credentials()}, want{status: 401}},
		{"the new one", request{path: "/console/sign-in", form: withFields(ada.credentials(), "password", next)}, seeOther("/console/account")},
	})
}

func TestRenewingRecoveryCodes(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Maintainer)
	jar := p.signIn(ada)
	for len(ada.RecoveryCodes) > 2 {
		p.signIn(ada)
	}
	renew := func(code string) response {
		form := url.Values{"renewPassword": {ada.password}, "renewCode": {code}}
		return p.do(request{path: "/console/account/recovery-codes", jar: jar, form: form})
	}
	const warning = "locks you out"
	renew("wrong").check(t, want{
		status: 422, has: texts(`id="renewPassword-problem"`, warning), lacks: texts(`id="password-problem"`, ada.password),
	})
	codes := shownIn(t, renew(ada.nextCode()), "recovery-codes")

	p.run(t, []row{
		{"the account", request{path: "/console/account", jar: jar}, want{status: 200, has: texts("<dd>10</dd>"), lacks: texts(warning, codes[0])}},
		{"an old code", request{path: "/console/sign-in", form: ada.credentials()}, want{status: 401}},
		{"a new code", request{path: "/console/sign-in", form: url.Values{
			"email": {ada.email}, "password": {ada.password}, "code": {codes[0]},
		}}, seeOther("/console")},
	})
}

func TestTheAuditTrailIsWordedAndPaged(t *testing.T) {
	p := newPortal(t, setup{})
	admin := p.signedIn(access.Admin)
	for i := range 50 {
		_, err := p.auth.Invite(t.Context(), host(), fmt.Sprintf("guest%d@example.com", i), access.Service)
		must(t, err)
	}
	p.do(request{path: "/pause-control/activate", token: p.token(access.Admin), body: `{"scope": "trading", "reason": "Bids > asks"}`})
	p.do(request{path: "/console/sign-in", form: url.Values{"email": {"nobody@example.com"}}})

	const oldest = "Added admin@example.com as ADMIN"
	first := p.do(request{path: "/console/audit", jar: admin}).check(t, want{
		status: 200, lacks: texts(oldest),
		has: texts("Tried to sign in: no such account", "Paused trading", "Bids &gt; asks", "token “robot a”", "Invited guest49@example.com as SERVICE"),
	})
	older := regexp.MustCompile(`/console/audit\?before=\d+`).FindString(first.body)
	p.do(request{path: older, jar: admin}).
		check(t, want{status: 200, has: texts(oldest, "Signed in with a recovery code"), lacks: texts("guest49", "?before=")})
}

func TestOnlyAdminsManageAccounts(t *testing.T) {
	p := newPortal(t, setup{})
	maintainer, token := p.signedIn(access.Maintainer), p.token(access.Admin)
	for _, route := range []string{
		"GET /console/operators", "POST /console/operators", "POST /console/operators/role", "POST /console/operators/reset",
		"POST /console/operators/remove", "POST /console/invitations/revoke",
		"GET /console/tokens", "POST /console/tokens", "POST /console/tokens/revoke", "GET /console/audit",
	} {
		t.Run(route, func(t *testing.T) {
			method, path, _ := strings.Cut(route, " ")
			p.do(request{method: method, path: path, jar: maintainer}).check(t, want{status: 403})
			p.do(request{method: method, path: path, token: token}).check(t, want{status: http.StatusSeeOther})
		})
	}
}
