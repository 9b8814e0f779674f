package main

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
)

func TestTheLifeOfAToken(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, sh *shell) {
		server := sh.open().auth
		revocations := []func(access.Actor) []string{
			func(token access.Actor) []string { return []string{"token", "revoke", "--name", token.Name} },
			func(token access.Actor) []string { return []string{"token", "revoke", token.Name} },
			func(token access.Actor) []string { return []string{"token", "revoke", token.ID} },
		}
		for _, revoke := range revocations {
			create := []string{"token", "create", "--name", "deploys", "--role", "maintainer"}
			secret := strings.TrimSuffix(sh.succeeds("", create...).stdout, "\n")
			token, err := server.Authenticate(t.Context(), secret)
			if err != nil || token.Name != "deploys" || token.Role != access.Maintainer {
				t.Fatalf("the token is for %+v, %v", token, err)
			}
			sh.fails("name already", "", create...)
			if list := sh.succeeds("", "token", "list").stdout; !strings.Contains(list, token.ID) || strings.Contains(list, secret) {
				t.Errorf("listed %s", list)
			}

			sh.succeeds("", revoke(token)...)
			if _, err := server.Authenticate(t.Context(), secret); fault.CodeOf(err) != fault.Unauthenticated {
				t.Errorf("after %q: %v", revoke(token), err)
			}
			sh.fails("no such token", "", revoke(token)...)
		}
	})
}

func TestTokenLifetimes(t *testing.T) {
	tests := map[string]time.Duration{"--expires=30d": 30 * day, "--expires=720h": 30 * day, "--expires=90m": 90 * time.Minute}
	for flag, want := range tests {
		sh := newShell(t)
		sh.succeeds("", "token", "create", "ci", "--role", "SERVICE", flag)
		tokens, err := sh.open().auth.Tokens(t.Context(), hostCaller())
		if err != nil || len(tokens) != 1 || tokens[0].ExpiresAt.Sub(tokens[0].CreatedAt) != want {
			t.Errorf("%s gives %+v, %v", flag, tokens, err)
		}
	}
}
