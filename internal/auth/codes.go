package auth

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/statusportal/portal/internal/store"
)

const (
	recoveryCodeCount = 10

	// maxWrongCodes within wrongCodeWindow close an account's sign-in for closedFor.
	maxWrongCodes   = 10
	wrongCodeWindow = 15 * time.Minute
	closedFor       = 15 * time.Minute
)

// A verdict is the outcome of an attempt, in the words of the audit trail.
// Whoever made the attempt learns only whether it was accepted.
type verdict string

const (
	// rightPassword is provisional: the code has yet to be judged.
	rightPassword verdict = "right password"

	rightCode         verdict = "with an authenticator code"
	rightRecoveryCode verdict = "with a recovery code"
	unknownAccount    verdict = "no such account"
	wrongPassword     verdict = "wrong password"
	spentCode         verdict = "code already used"
	wrongCode         verdict = "wrong code"
	lastWrongCode     verdict = "too many wrong codes, so sign-in is now closed"
	closedAccount     verdict = "sign-in is closed"
)

func (v verdict) accepted() bool { return v == rightCode || v == rightRecoveryCode }

// spendCode judges a code that came with the right password, and notes in the
// account that it was used or that it was wrong.
func (s *Service) spendCode(ctx context.Context, account *store.Account, typed string, now time.Time) verdict {
	if now.Before(account.ClosedUntil) {
		return closedAccount
	}
	code := normalCode(typed)
	if i := slices.Index(account.RecoveryHashes, digest(code)); i >= 0 {
		account.RecoveryHashes = slices.Delete(account.RecoveryHashes, i, i+1)
		return rightRecoveryCode
	}

	secret, err := s.openTOTP(account.ID, account.SealedTOTP)
	if err != nil {
		s.logger.ErrorContext(ctx, "an operator's second factor is unreadable; reset the account", "user", account.ID)
	}
	switch step, ok := secret.match(code, now); {
	case !ok:
		return countWrongCode(account, now)
	case step <= account.SpentStep:
		// This is no guess, so a form that is sent twice does not count against the account.
		return spentCode
	default:
		account.SpentStep = step
		return rightCode
	}
}

func countWrongCode(account *store.Account, now time.Time) verdict {
	recent := slices.DeleteFunc(account.WrongCodes, func(at time.Time) bool { return now.Sub(at) >= wrongCodeWindow })
	account.WrongCodes = slices.Concat(recent, []time.Time{now})
	if len(account.WrongCodes) < maxWrongCodes {
		return wrongCode
	}
	account.WrongCodes, account.ClosedUntil = nil, now.Add(closedFor)
	return lastWrongCode
}

// newRecoveryCodes returns codes such as "k3nd-7xqa-p2mw-e6rt", and what to store of them.
func newRecoveryCodes() (codes, hashes []string) {
	for range recoveryCodeCount {
		word := randomWord()
		codes = append(codes, word[:4]+"-"+word[4:8]+"-"+word[8:12]+"-"+word[12:])
		hashes = append(hashes, digest(word))
	}
	return codes, hashes
}

// normalCode drops the spaces and hyphens that make a code easier to read.
func normalCode(typed string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(typed, "-", " ")), ""))
}
