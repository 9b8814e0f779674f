package handlers_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
)

func loginRequest(email, password, code string) request {
	return request{path: "/api/v1/auth/login", body: fmt.Sprintf(`{"email":%q,"password":%q,"code":%q}`, email, password, code)}
}

func (p *portal) jwt(o *operator) string {
	p.tb.Helper()
	var answer struct{ AccessToken string }
	p.do(loginRequest(o.email, o.password, o.nextCode())).check(p.tb, want{status: 200}).decode(p.tb, &answer)
	return answer.AccessToken
}

func redirectTo(location string) want {
	return want{status: 303, headers: headers{"Location": location}}
}

func TestLoginGivesAJWTForAnHour(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Maintainer)
	code, err := totp.GenerateCode(ada.Key.Secret, time.Now())
	must(t, err)
	login := loginRequest(" Ada@Example.com", ada.password, code)

	var answer struct {
		AccessToken string
		ExpiresAt   time.Time
	}
	p.do(login).check(t, want{status: 200, headers: headers{"Cache-Control": "no-store", "Set-Cookie": ""}}).decode(t, &answer)
	if lifetime := time.Until(answer.ExpiresAt).Round(10 * time.Minute); lifetime != time.Hour {
		t.Errorf("the JWT lasts %v", lifetime)
	}
	operatorView := func(authorization string) request {
		return request{path: "/status/operator", headers: headers{"Authorization": authorization}}
	}
	p.run(t, []row{
		{"it works", operatorView("bearer  " + answer.AccessToken), want{status: 200}},
		{"only as a bearer", operatorView("Basic " + answer.AccessToken), want{status: 401, headers: headers{"WWW-Authenticate": "Bearer"}}},
		{"a code works once", login, problem(401, fault.Unauthenticated)},
		{"a code is text", request{path: "/auth/login", body: `{"code":123456}`}, invalid("code", "a string")},
	})
}

func TestFailedSignInsLookAlike(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Admin)
	stranger := p.do(loginRequest("eve@example.com", ada.password, ada.nextCode())).check(t, problem(401, fault.Unauthenticated))
	alike := want{status: 401, has: texts(stranger.body)}
	typed := url.Values{"email": {ada.email}, "password": {rand.Text()}, "code": {ada.nextCode()}}
	p.run(t, []row{
		{"wrong password", loginRequest(ada.email, rand.Text(), ada.nextCode()), alike},
		{"wrong code", loginRequest(ada.email, ada.password, "1"), alike},
		{"nothing", loginRequest("", "", ""), alike},
		{"the form keeps only the address", request{path: "/console/sign-in", form: typed}, want{
			status: 401, has: texts(ada.email), lacks: texts(typed.Get("password"), typed.Get("code")), headers: headers{"Set-Cookie": ""},
		}},
	})
}

func TestTheCookieFollowsTheBaseURL(t *testing.T) {
	for _, test := range []struct {
		base, path string
		secure     bool
	}{
		{"http://portal.test", "/console", false},
		{"https://example.test/ops/status", "/ops/status/console", true},
	} {
		t.Run(test.base, func(t *testing.T) {
			p := newPortal(t, setup{base: test.base})
			got := p.do(request{
				path: test.path + "/sign-in", form: p.addOperator("ada@example.com", access.Admin).credentials(),
				headers: headers{"X-Forwarded-Proto": "https"},
			}).check(t, redirectTo(test.path))
			cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
			must(t, err)
			if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != test.secure ||
				cookie.Path != test.path || cookie.Domain != "" || cookie.MaxAge != 24*60*60 {
				t.Errorf("the cookie is %s", cookie)
			}
		})
	}
}

func TestSigningInLeadsOnlyIntoTheConsole(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Admin)
	for next, location := range map[string]string{
		"":                           "/console",
		"/console/pause?scope=defi":  "/console/pause?scope=defi",
		"https://elsewhere.example/": "/console",
		"//elsewhere.example":        "/console",
		"/console/../status":         "/console",
		"/console/%2e%2e/status":     "/console",
	} {
		form := p.do(request{path: "/console/sign-in?" + url.Values{"next": {next}}.Encode()})
		p.run(t, []row{{next, form.submission(t, "Sign in", ada.credentials(), nil), redirectTo(location)}})
	}
	p.run(t, []row{
		{"the way back is kept", request{path: "/console/pause?scope=defi"}, redirectTo("/console/sign-in?next=%2Fconsole%2Fpause%3Fscope%3Ddefi")},
		{"but not to a post", request{path: "/console/resume", form: url.Values{}}, redirectTo("/console/sign-in?unsent")},
		{"a SERVICE has no overview", request{path: "/console/sign-in", form: p.addOperator("bot@example.com", access.Service).credentials()}, redirectTo("/console/account")},
	})
}

func TestSigningOutEndsTheSessionAndItsCopies(t *testing.T) {
	p := newPortal(t, setup{})
	ada := p.addOperator("ada@example.com", access.Admin)
	jar, jwt := p.signIn(ada), p.jwt(ada)
	copied := headers{"Cookie": p.newRequest(request{path: "/console", jar: jar}).Header.Get("Cookie")}
	signedOut := redirectTo("/console/sign-in")
	p.run(t, []row{
		{"a copy works", request{path: "/console", headers: copied}, want{status: 200, has: texts(ada.email)}},
		{"a damaged one does not", request{path: "/console", headers: headers{"Cookie": strings.Replace(copied["Cookie"], "=", "=x", 1)}}, signedOut},
		{"the API takes no cookie", request{path: "/status/operator", headers: copied}, want{status: 401}},
		{"the console takes no token", request{path: "/console", token: jwt}, signedOut},
		{"sign out", request{path: "/console/sign-out", form: url.Values{}, jar: jar}, signedOut},
		{"the browser", request{path: "/console", jar: jar}, signedOut},
		{"the copy", request{path: "/console", headers: copied}, signedOut},
		{"the JWT", request{path: "/status/operator", token: jwt}, want{status: 401}},
	})
}
