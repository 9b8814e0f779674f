package vault_test

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/vault"
)

func newVault(t *testing.T, secretKey string) *vault.Vault {
	t.Helper()
	v, err := vault.New(secretKey)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func randomKey() string { return rand.Text() + rand.Text() }

func TestNewRefusesAShortKey(t *testing.T) {
	for _, key := range []string{"", strings.Repeat("k", 31), strings.Repeat("é", 31)} {
		if _, err := vault.New(key); err == nil || !strings.Contains(err.Error(), "32 characters") {
			t.Errorf("New(%q) = %v, want an error that gives the minimum", key, err)
		}
	}
}

func TestSealedValueOpensOnlyAsItWasSealed(t *testing.T) {
	key, plain := randomKey(), []byte(rand.Text())
	v := newVault(t, key)
	sealed := v.Seal("row 1", plain)

	if bytes.Contains(sealed, plain) || bytes.Equal(sealed, v.Seal("row 1", plain)) {
		t.Error("the sealed value gives away the plain one, or that two are equal")
	}
	if got, err := newVault(t, key).Open("row 1", sealed); err != nil || !bytes.Equal(got, plain) {
		t.Errorf("Open() after a restart = %q, %v, want %q", got, err, plain)
	}

	damaged := bytes.Clone(sealed)
	damaged[len(damaged)/2] ^= 1
	for _, test := range []struct {
		name    string
		vault   *vault.Vault
		purpose string
		sealed  []byte
	}{
		{"another key", newVault(t, randomKey()), "row 1", sealed},
		{"another purpose", v, "row 2", sealed},
		{"damaged", v, "row 1", damaged},
		{"cut short", v, "row 1", sealed[:5]},
		{"missing", v, "row 1", nil},
	} {
		if _, err := test.vault.Open(test.purpose, test.sealed); !errors.Is(err, vault.ErrCannotOpen) {
			t.Errorf("%s: Open() = %v, want ErrCannotOpen", test.name, err)
		}
	}
}

func TestKeysDifferByPurposeAndSecretKey(t *testing.T) {
	v := newVault(t, randomKey())
	cookie := v.Key("cookie")
	if bytes.Equal(cookie, v.Key("fingerprint")) || bytes.Equal(cookie, newVault(t, randomKey()).Key("cookie")) {
		t.Error("two keys are equal")
	}
}

// A change in the derivation would lock every installation out of its database.
func TestDerivationIsFrozen(t *testing.T) {
	v := newVault(t, strings.Repeat("k", 32))
	const wantKey = "dc25b1495976140e7a16f9527edd4a1963e8fdcf2c2759c59fb627d1dd2062ad"
	if got := hex.EncodeToString(v.Key("cookie")); got != wantKey {
		t.Errorf("Key() = %s, want %s", got, wantKey)
	}
	sealed, err := hex.DecodeString("c1770e65b2f76a45799773050d9ad0d2b8ca1d196ad16ff12ff2be806e11375f94")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := v.Open("row 1", sealed); err != nil || string(got) != "plain" {
		t.Errorf("Open() = %q, %v, want plain", got, err)
	}
}
