package auth

import (
	"cmp"
	"crypto/rand"
	"encoding/base32"
	"fmt"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

const (
	totpSecretSize = 20
	// totpPeriod is the length of a time step, in seconds.
	totpPeriod = 30
)

// A TOTPKey is what an authenticator app needs.
type TOTPKey struct {
	// URI is the otpauth:// address, for a QR code.
	URI string
	// Secret is the same key in base32, for typing.
	Secret string
}

type totpSecret []byte

func newTOTPSecret() totpSecret {
	secret := make(totpSecret, totpSecretSize)
	rand.Read(secret)
	return secret
}

// match returns the time step of a code. It allows for a clock that is one step
// off, and tries the steps one by one since the library does not tell which matched.
func (secret totpSecret) match(code string, now time.Time) (step int64, ok bool) {
	if len(secret) == 0 {
		return 0, false // Anyone could compute the codes.
	}
	encoded := base32.StdEncoding.EncodeToString(secret)
	options := totp.ValidateOpts{Period: totpPeriod, Digits: otp.DigitsSix}
	current := now.Unix() / totpPeriod
	for step := current + 1; step >= current-1; step-- {
		if ok, err := totp.ValidateCustom(code, encoded, time.Unix(step*totpPeriod, 0), options); ok && err == nil {
			return step, true
		}
	}
	return 0, false
}

func (s *Service) totpKey(secret totpSecret, email string) (TOTPKey, error) {
	key, err := totp.Generate(totp.GenerateOpts{
		// In the URI's label a colon ends the issuer, and a slash confuses some apps.
		Issuer:      strings.NewReplacer(": ", " ", ":", " ", "/", " ").Replace(s.issuer),
		AccountName: cmp.Or(email, "operator"),
		Period:      totpPeriod,
		Secret:      secret,
	})
	if err != nil {
		return TOTPKey{}, fmt.Errorf("describe a TOTP key: %w", err)
	}
	return TOTPKey{URI: key.URL(), Secret: key.Secret()}, nil
}

// sealTOTP binds the secret to the id of the account or link that owns it.
func (s *Service) sealTOTP(ownerID string, secret totpSecret) []byte {
	return s.vault.Seal("totp "+ownerID, secret)
}

func (s *Service) openTOTP(ownerID string, sealed []byte) (totpSecret, error) {
	return s.vault.Open("totp "+ownerID, sealed)
}
