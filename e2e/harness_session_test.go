package e2e

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/statusportal/portal/internal/testenv"
)

// A session is a client of the console that keeps its cookie, for tests that need no browser.
type session struct {
	portal *portal
	client *http.Client
}

// trySignIn posts the sign-in form from a new client, whatever the answer.
func (p *portal) trySignIn(o *operator) (*session, answer) {
	p.t.Helper()
	jar, err := cookiejar.New(nil)
	must(p.t, err)
	s := &session{portal: p, client: &http.Client{Jar: jar, Timeout: testenv.Patience}}
	return s, s.post("/console/sign-in", url.Values{"email": {o.email}, "password": {o.password}, "code": {o.code(p.t)}})
}

func (p *portal) signIn(o *operator) *session {
	p.t.Helper()
	s, got := p.trySignIn(o)
	wantAnswer(p.t, "a sign-in", got, http.StatusOK, "Sign out")
	return s
}

// tryLogIn asks for a JWT, whatever the answer.
func (p *portal) tryLogIn(o *operator) answer {
	p.t.Helper()
	return p.ask("", http.MethodPost, "/auth/login", fields{"email": o.email, "password": o.password, "code": o.code(p.t)})
}

// logIn returns a JWT.
func (p *portal) logIn(o *operator) string {
	p.t.Helper()
	got := p.tryLogIn(o)
	wantAnswer(p.t, "a login", got, http.StatusOK, "accessToken")
	return decode[map[string]string](p.t, got.body)["accessToken"]
}

func (s *session) get(route string) answer {
	s.portal.t.Helper()
	return s.ask(http.MethodGet, route, nil)
}

func (s *session) post(route string, form url.Values) answer {
	s.portal.t.Helper()
	return s.ask(http.MethodPost, route, form)
}

func (s *session) ask(method, route string, form url.Values) answer {
	t := s.portal.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.portal.url(route), strings.NewReader(form.Encode()))
	must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	got, err := exchange(s.client, request)
	must(t, err)
	return got
}
