package auth_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/store"
)

func TestNoSecretIsInTheDatabaseFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "portal.db")
	db, err := store.OpenSQLite(path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	must(t, db.Migrate(t.Context()))
	p := newPortal(t, func() *store.Store { return db })

	setupLink := p.setupLink()
	ada, session := p.enrol(setupLink, "ada@example.com")
	bo := p.addUser("bo@example.com", access.Admin)
	in, invitation, token := p.signIn(bo), p.invite(ada.Caller, "cy@example.com"), p.token("ci", access.Admin, 0)
	_, invited := p.form(invitation, "")
	mistyped := auth.Attempt{Email: rand.Text() + "@example.com", Password: rand.Text(), Code: rand.Text()}
	wantCode(t, p.try(mistyped), fault.Unauthenticated)

	secrets := slices.Concat(ada.RecoveryCodes, bo.RecoveryCodes, []string{
		setupLink, session, in.session, in.jwt, invitation, token, ada.password, bo.password,
		mistyped.Email, mistyped.Password, mistyped.Code, p.signingSeed(),
	})
	for _, key := range []auth.TOTPKey{ada.Key, bo.Key, invited} {
		raw, err := base32.StdEncoding.DecodeString(key.Secret)
		must(t, err)
		secrets = append(secrets, key.Secret, string(raw))
	}

	file, err := os.ReadFile(path)
	must(t, err)
	log, err := os.ReadFile(path + "-wal")
	must(t, err)
	stored := slices.Concat(file, log)
	if !bytes.Contains(stored, []byte("cy@example.com")) {
		t.Fatal("the files do not hold what was written")
	}
	for _, secret := range secrets {
		for _, form := range []string{
			secret, strings.ToLower(secret), strings.ReplaceAll(secret, "-", ""),
			hex.EncodeToString([]byte(secret)), base64.RawStdEncoding.EncodeToString([]byte(secret)),
		} {
			if bytes.Contains(stored, []byte(form)) {
				t.Errorf("the database holds %q", form)
			}
		}
	}
	for _, generated := range []string{setupLink, session, token} {
		if got := redact.New(redact.Known{}).Redact("see " + generated).String(); got != "see [REDACTED]" {
			t.Errorf("redaction leaves %q", got)
		}
	}
}

func (p *portal) signingSeed() string {
	p.t.Helper()
	const purpose = "jwt signing key"
	var sealed []byte
	must(p.t, p.options.Store.View(p.t.Context(), func(tx *store.Tx) (err error) {
		sealed, err = tx.SigningKey(purpose)
		return err
	}))
	seed, err := p.options.Vault.Open(purpose, sealed)
	must(p.t, err)
	return string(seed)
}

func TestWritesDeleteWhatHasExpired(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada, start := p.addUser("ada@example.com", access.Admin), p.now()
		in, token, link := p.signIn(ada), p.token("ci", access.Service, time.Hour), p.invite(host(), "bo@example.com")
		countRows := func() (rows int) {
			must(t, p.options.Store.View(t.Context(), func(tx *store.Tx) error {
				for _, secret := range []string{in.session, in.jwt, token, link} {
					sum := sha256.Sum256([]byte(secret))
					credential, err := tx.Credential(hex.EncodeToString(sum[:]))
					must(t, err)
					link, err := tx.Link(hex.EncodeToString(sum[:]), start)
					must(t, err)
					if credential.Hash != "" || link.Hash != "" {
						rows++
					}
				}
				return nil
			}))
			return rows
		}

		p.advance(auth.InvitationLifetime)
		before := countRows()
		p.signIn(ada)
		p.invite(host(), "cy@example.com")
		if after := countRows(); before != 4 || after != 0 {
			t.Errorf("there are %d expired rows before the writes and %d after, want 4 and 0", before, after)
		}
	})
}
