package main

import (
	"crypto/rand"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
)

func codeFor(t *testing.T, printed string) string {
	t.Helper()
	key, err := otp.NewKeyFromURL(printed)
	if err != nil || !strings.HasPrefix(printed, "otpauth://") || strings.Count(printed, "\n") != 1 {
		t.Fatalf("standard output is not one otpauth URI: %q, %v", printed, err)
	}
	code, err := totp.GenerateCode(key.Secret(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestTheLifeOfAnOperator(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, sh *shell) {
		const email = "ada@acme.example"
		server := sh.open().auth
		signIn := func(password, code string) string {
			t.Helper()
			session, err := server.StartSession(t.Context(), auth.Attempt{Email: email, Password: password, Code: code})
			if err != nil {
				t.Fatal(err)
			}
			return session
		}
		wantSignedOut := func(session string) {
			t.Helper()
			if _, err := server.Resume(t.Context(), session, true); fault.CodeOf(err) != fault.Unauthenticated {
				t.Errorf("the session goes on: %v", err)
			}
		}

		password := " spaces count " + rand.Text() + " "
		added := sh.succeeds(password+"\r\nsecond line\n", "user", "add", "--email", "Ada@Acme.example", "--role", "admin")
		session := signIn(password, codeFor(t, added.stdout))
		guidance := strings.Fields(added.stderr)
		signIn(password, guidance[len(guidance)-1])

		_, row, _ := strings.Cut(sh.succeeds("", "user", "list").stdout, "\n")
		if got := strings.Fields(row); len(got) != 5 || got[0] != email || got[1] != "ADMIN" || got[3] != "9" || got[4] != "active" {
			t.Errorf("listed %q", row)
		}
		sh.fails("email already", password, "user", "add", "--email", email, "--role", "ADMIN")

		password = rand.Text()
		reset := sh.succeeds(password, "user", "reset", email)
		wantSignedOut(session)
		session = signIn(password, codeFor(t, reset.stdout))

		sh.succeeds("", "user", "remove", "--email", email)
		wantSignedOut(session)
		sh.fails("no such", "", "user", "remove", email)
	})
}

func TestABadOperatorIsNotAdded(t *testing.T) {
	sh := newShell(t)
	tests := []struct{ email, stdin, cause string }{
		{"ada@acme.example", "", "no password"},
		{"ada@acme.example", "short\n", "password must have 12 to 1024 characters"},
		{"ada@acme.example", strings.Repeat("x", 1<<20), "password must have 12 to 1024 characters"},
		{"ada", rand.Text(), "email must be an address"},
	}
	for _, test := range tests {
		sh.fails(test.cause, test.stdin, "user", "add", "--email", test.email, "--role", "ADMIN")
	}
	if got := sh.succeeds("", "user", "list"); got.stdout != "" || !strings.Contains(got.stderr, "no operators") {
		t.Errorf("listed %+v", got)
	}
}
