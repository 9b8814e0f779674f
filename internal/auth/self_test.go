package auth_test

import (
	"crypto/rand"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
)

func (p *portal) proof(o operator) auth.Proof {
	return auth.Proof{Password: o.password, Code: p.attempt(o).Code}
}

func TestANewPasswordEndsEveryOtherSignIn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		bo := p.addUser("bo@example.com", access.Maintainer)
		before, proof, password := p.signIn(bo), p.proof(bo), rand.Text()
		wantField(t, errOf(p.ChangePassword(t.Context(), bo.Caller, proof, "short")), "newPassword")
		session, err := p.ChangePassword(t.Context(), bo.Caller, proof, password)
		must(t, err)

		p.wantSignedOut(before)
		must(t, errOf(p.Resume(t.Context(), session, true)))
		wantCode(t, p.try(p.attempt(bo)), fault.Unauthenticated)
		bo.password = password
		must(t, p.try(p.attempt(bo)))
	})
}

func TestNewRecoveryCodesReplaceTheOld(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		bo := p.addUser("bo@example.com", access.Maintainer)
		codes, err := p.RenewRecoveryCodes(t.Context(), bo.Caller, auth.Proof{Password: bo.password, Code: bo.RecoveryCodes[0]})
		must(t, err)
		wantCode(t, p.try(bo.withCode(bo.RecoveryCodes[1])), fault.Unauthenticated)
		must(t, p.try(bo.withCode(codes[0])))
		if self, err := p.Self(t.Context(), bo.Caller); err != nil || self.RecoveryCodesLeft != 9 {
			t.Errorf("Self() = %+v, %v, want 9 recovery codes left", self, err)
		}
	})
}

func TestAProofIsUnderTheLimitsOfASignIn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		bo := p.addUser("bo@example.com", access.Maintainer)
		proof := p.proof(bo)
		wantCode(t, errOf(p.RenewRecoveryCodes(t.Context(), host(), proof)), fault.Forbidden)
		wantField(t, errOf(p.RenewRecoveryCodes(t.Context(), bo.Caller, auth.Proof{Code: proof.Code})), "password")
		must(t, errOf(p.RenewRecoveryCodes(t.Context(), bo.Caller, proof)))
		wantCode(t, p.try(bo.withCode(proof.Code)), fault.Unauthenticated)

		proof.Code = p.wrongCode(bo.Key)
		for range 5 {
			wantCode(t, errOf(p.RenewRecoveryCodes(t.Context(), bo.Caller, proof)), fault.Invalid)
			wantCode(t, errOf(p.ChangePassword(t.Context(), bo.Caller, proof, rand.Text())), fault.Invalid)
		}
		wantCode(t, errOf(p.RenewRecoveryCodes(t.Context(), bo.Caller, p.proof(bo))), fault.Invalid)
		wantCode(t, p.try(p.attempt(bo)), fault.Unauthenticated)
	})
}
