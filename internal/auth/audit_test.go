package auth_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
)

func TestEveryWriteAndSignInIsAudited(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ctx := t.Context()
		ada, _ := p.enrol(p.setupLink(), "ada@example.com")
		must(t, p.SignOut(ctx, p.signIn(ada).session, office))
		must(t, p.try(ada.withCode(ada.RecoveryCodes[0])))
		wantCode(t, p.try(auth.Attempt{Email: ada.password + "@example.com", Address: office}), fault.Unauthenticated)
		wantCode(t, p.try(auth.Attempt{Email: "ADA@example.com", Address: office}), fault.Unauthenticated)
		p.guess(ada, 1)
		p.invite(ada.Caller, "bo@example.com")
		must(t, p.RevokeInvitation(ctx, ada.Caller, "bo@example.com"))
		bo := p.addUser("bo@example.com", access.Admin)
		must(t, p.SetRole(ctx, ada.Caller, bo.ID, access.Maintainer))
		must(t, errOf(p.ResetLink(ctx, ada.Caller, bo.ID)))
		must(t, errOf(p.ResetUser(ctx, host(), bo.ID, rand.Text())))
		must(t, p.RemoveUser(ctx, ada.Caller, bo.ID))
		must(t, p.createToken(ada.Caller, "ci", access.Service, 0))
		must(t, p.RevokeToken(ctx, ada.Caller, "ci"))
		must(t, errOf(p.RenewRecoveryCodes(ctx, ada.Caller, p.proof(ada))))
		must(t, errOf(p.ChangePassword(ctx, ada.Caller, p.proof(ada), rand.Text())))

		var got strings.Builder
		for _, e := range p.trail() {
			fmt.Fprintf(&got, "\n%s [%s] %s [%s] [%s]", e.Actor.Name, e.Address, e.Action, e.Target, e.Detail)
		}
		const want = `
ada@example.com [203.0.113.7] user.enrol [ada@example.com] [as ADMIN]
ada@example.com [203.0.113.7] session.start [ada@example.com] [with an authenticator code]
ada@example.com [203.0.113.7] jwt.issue [ada@example.com] [with an authenticator code]
ada@example.com [203.0.113.7] session.end [ada@example.com] []
ada@example.com [203.0.113.7] session.start [ada@example.com] [with a recovery code]
anonymous [203.0.113.7] signin.fail [] [no such account]
anonymous [203.0.113.7] signin.fail [ada@example.com] [wrong password]
anonymous [203.0.113.7] signin.fail [ada@example.com] [wrong code]
ada@example.com [203.0.113.7] invitation.create [bo@example.com] [as MAINTAINER]
ada@example.com [203.0.113.7] invitation.revoke [bo@example.com] []
command line [] user.add [bo@example.com] [as ADMIN]
ada@example.com [203.0.113.7] role.set [bo@example.com] [MAINTAINER, was ADMIN]
ada@example.com [203.0.113.7] user.reset [bo@example.com] [with a new link]
command line [] user.reset [bo@example.com] [as MAINTAINER]
ada@example.com [203.0.113.7] user.remove [bo@example.com] []
ada@example.com [203.0.113.7] token.create [ci] [as SERVICE]
ada@example.com [203.0.113.7] token.revoke [ci] []
ada@example.com [203.0.113.7] recovery.renew [ada@example.com] [with an authenticator code]
ada@example.com [203.0.113.7] password.change [ada@example.com] [with an authenticator code]`
		if got.String() != want {
			t.Errorf("got:%s\nwant:%s", got.String(), want)
		}
	})
}
