package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/statusportal/portal/domain/fault"
)

// The length of a password, in characters.
const (
	MinPasswordLength = 12
	MaxPasswordLength = 1024
)

const (
	saltSize = 16
	hashSize = 32
	// hashHeader starts a hash in the PHC string format. Salt and key follow.
	hashHeader = "$argon2id$v=19$m=%d,t=%d,p=1$"
)

// A hashCost is what argon2id spends on one password.
type hashCost struct {
	memoryKiB, passes uint32
}

// hash normalises the password, since keyboards differ in how they compose accents.
func (c hashCost) hash(password string, salt []byte) string {
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, 1, hashSize)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashHeader, c.memoryKiB, c.passes) + encode(salt) + "$" + encode(key)
}

// matches reports whether stored is the hash of password. If stored is no hash
// at all, as for an unknown account, it spends c anyway, so that time tells nothing.
func (c hashCost) matches(password, stored string) bool {
	cost, salt, ok := parseHash(stored)
	if !ok {
		cost, salt = c, make([]byte, saltSize)
	}
	return subtle.ConstantTimeCompare([]byte(cost.hash(password, salt)), []byte(stored)) == 1
}

func parseHash(stored string) (cost hashCost, salt []byte, ok bool) {
	var rest string
	if _, err := fmt.Sscanf(stored, hashHeader+"%s", &cost.memoryKiB, &cost.passes, &rest); err != nil {
		return hashCost{}, nil, false
	}
	encodedSalt, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encodedSalt)
	return cost, salt, err == nil && cost.passes > 0
}

func checkPasswordLength(field, password string) error {
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return fault.Field(field, "must have %d to %d characters", MinPasswordLength, MaxPasswordLength)
	}
	return nil
}

// hashPassword hashes a new password when it is the turn of lane.
func (s *Service) hashPassword(ctx context.Context, lane, password string) (string, error) {
	leave, err := s.hashQueue.enter(ctx, lane)
	if err != nil {
		return "", err
	}
	defer leave()

	salt := make([]byte, saltSize)
	rand.Read(salt)
	return s.hashCost.hash(password, salt), nil
}
