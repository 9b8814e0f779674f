package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// signIn stores the credential that issue makes, if the attempt is right.
func (s *Service) signIn(
	ctx context.Context, attempt Attempt, action string, issue func(store.Account, time.Time) (store.Credential, error),
) error {
	network := networkOf(attempt.Address)
	return s.check(ctx, challenge{
		Attempt: attempt,
		// A flood against one account then holds up no other, even behind the same proxy.
		lanes:  []string{network + " " + digest(fold(attempt.Email)), network},
		action: action,
		grant: func(tx *store.Tx, account *store.Account, now time.Time) error {
			credential, err := issue(*account, now)
			if err != nil {
				return err
			}
			account.SignedInAt = now
			return tx.AddCredential(credential)
		},
		refusal: fault.New(fault.Unauthenticated,
			"The address, password or code is wrong. A code works once, and ten wrong codes close sign-in for 15 minutes."),
	})
}
