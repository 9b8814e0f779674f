package backup

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
)

func sampleBackup(t *testing.T) ([]byte, secrets) {
	t.Helper()
	p, known := makeSample(t, newSQLite(t))
	return backUp(t, p.Source), known
}

func wantError(t *testing.T, what string, got, wanted error) {
	t.Helper()
	if !errors.Is(got, wanted) {
		t.Errorf("%s: the error is %v, want %v", what, got, wanted)
	}
}

func unpack(t *testing.T, content []byte) string {
	t.Helper()
	return string(sure(io.ReadAll(sure(gzip.NewReader(bytes.NewReader(content)))(t)))(t))
}

func pack(t *testing.T, text string) []byte {
	t.Helper()
	var content bytes.Buffer
	packed := gzip.NewWriter(&content)
	sure(io.WriteString(packed, text))(t)
	must(t, packed.Close())
	return content.Bytes()
}

func TestRestoreEndsSessionsAndQueuedNotices(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, open database) {
		old, known := makeSample(t, open(t))
		queued := old.events(t, store.DeliveryPending)
		db := open(t)
		result := sure(restore(t, backUp(t, old.Source), Target{Store: db, Vault: old.Vault}, restoreTime))(t)

		p := start(t, db, sampleKey, sampleStart.Add(10*time.Minute))
		sure(old.auth.Resume(t.Context(), known.Session, false))(t)
		_, err := p.auth.Resume(t.Context(), known.Session, false)
		want(t, "the session", fault.CodeOf(err), fault.Unauthenticated)
		want(t, "what is queued", p.events(t, store.DeliveryPending), nil)
		failed := sure(p.notifier.Deliveries(t.Context(), store.DeliveryFailed, store.Page{Size: 100}))(t)
		want(t, "how many were not sent", result.Unsent, int64(len(failed)))
		want(t, "what can be retried", p.events(t, store.DeliveryFailed), queued)
		must(t, p.notifier.Retry(t.Context(), host, failed[0].ID))
		p.wantSample(t, known)
		p.wantSealed(t, known)
	})
}

func TestWhatEndedSinceTheBackupIsNotAnnouncedAgain(t *testing.T) {
	t.Parallel()
	content, _ := sampleBackup(t)
	db, afterTheWindow := newSQLite(t), sampleStart.Add(7*time.Hour)
	sure(restore(t, content, Target{Store: db, Vault: vaultOf(t, sampleKey)}, afterTheWindow))(t)
	p := start(t, db, sampleKey, afterTheWindow.Add(time.Minute))
	want(t, "the window that is left", only(t, "windows", p.service.Situation().Facts.Windows).Reason.String(), "Weekly upkeep.")
	// Webhooks are told the state that the portal is back with.
	want(t, "what is queued", p.events(t, store.DeliveryPending), []string{"status.state_changed"})

	// What ends after the restore is news, however late it is recorded.
	end := p.now.Add(time.Hour).Format(time.RFC3339)
	sure(p.service.Submit(t.Context(), host, service.SetMaintenance{Reason: "Another.", EstimatedEndAt: &end, Separate: true}))(t)
	if events := start(t, db, sampleKey, p.now.Add(2*time.Hour)).events(t, store.DeliveryPending); !slices.Contains(events, "maintenance.completed") {
		t.Errorf("what is queued = %v, want the end of the later window", events)
	}
}

func TestANewKeyCostsOnlySecondFactorsAndSigningKeys(t *testing.T) {
	t.Parallel()
	content, known := sampleBackup(t)
	onEachDatabase(t, func(t *testing.T, open database) {
		into := Target{Store: open(t), Vault: vaultOf(t, otherKey)}
		_, err := restore(t, content, into, restoreTime)
		wantError(t, "without NewKey", err, ErrOtherKey)

		into.NewKey = true
		want(t, "rekeyed", sure(restore(t, content, into, restoreTime))(t).Rekeyed, true)
		p := start(t, into.Store, otherKey, restoreTime)
		for _, code := range []string{p.code(t, known.TOTP), known.RecoveryCode, ""} {
			_, err := p.signIn(t, code)
			want(t, "signing in with an old factor", fault.CodeOf(err), fault.Unauthenticated)
		}
		if sure(p.notifier.WebhookSecret(t.Context(), host))(t) == known.Webhook {
			t.Error("the webhooks' secret outlived the key")
		}
		want(t, "invitations", len(sure(p.auth.Invitations(t.Context(), host))(t)), 0)
		p.wantSample(t, known)

		factor := sure(p.auth.ResetUser(t.Context(), host, sampleOperator, samplePassword))(t)
		sure(p.signIn(t, p.code(t, factor.Key.Secret)))(t)
	})
}

func TestABackupWithoutTheKey(t *testing.T) {
	t.Parallel()
	old, known := makeSample(t, newSQLite(t))
	_, err := Write(t.Context(), io.Discard, Source{Store: old.Store, Vault: vaultOf(t, otherKey)}, backupTime)
	wantError(t, "with another key", err, auth.ErrWrongKey)
	content := backUp(t, Source{Store: old.Store})

	onEachDatabase(t, func(t *testing.T, open database) {
		found := Target{Store: open(t), Vault: old.Vault}
		sure(restore(t, content, found, restoreTime))(t)
		start(t, found.Store, sampleKey, restoreTime).wantSample(t, known)

		lost := Target{Store: open(t), Vault: vaultOf(t, otherKey), NewKey: true}
		want(t, "subscribers who are lost", sure(restore(t, content, lost, restoreTime))(t).Unreadable, 1)
		counts := sure(start(t, lost.Store, otherKey, restoreTime).notifier.CountSubscribers(t.Context()))(t)
		want(t, "the subscribers", counts, store.SubscriberCounts{ByComponent: map[string]int64{}})
	})
}

func TestABackupHoldsNoSecretButSubscribersLinks(t *testing.T) {
	t.Parallel()
	content, known := sampleBackup(t)
	text := unpack(t, content)
	for _, secret := range []string{
		known.Key, samplePassword, known.TOTP, known.RecoveryCode, known.Session, known.Token,
		known.Invitation, known.Confirmation, known.Webhook, "undecided@example.com", "gone@example.com",
	} {
		if strings.Contains(text, secret) {
			t.Errorf("the backup holds %q", secret)
		}
	}
}

func TestOnlyWhatNobodyMadeIsReplaced(t *testing.T) {
	t.Parallel()
	content, known := sampleBackup(t)
	onEachDatabase(t, func(t *testing.T, open database) {
		used := start(t, open(t), otherKey, sampleStart)
		_, _, err := used.auth.CreateToken(t.Context(), host, "mine", access.Service, 0)
		must(t, err)
		before := contentOf(t, used.Store)
		_, err = restore(t, content, Target{Store: used.Store, Vault: vaultOf(t, sampleKey)}, restoreTime)
		wantError(t, "a database with a token", err, ErrNotEmpty)
		want(t, "that database", contentOf(t, used.Store), before)

		started := start(t, open(t), otherKey, sampleStart)
		started.loseRedis(t)
		_, err = started.signIn(t, known.RecoveryCode)
		want(t, "a sign-in before the restore", fault.CodeOf(err), fault.Unauthenticated)
		sure(restore(t, content, Target{Store: started.Store, Vault: vaultOf(t, sampleKey)}, restoreTime))(t)
		start(t, started.Store, sampleKey, restoreTime).wantSample(t, known)
	})
}

func TestAKilledPortalIsWaitedOut(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, open database) {
		db, end := start(t, open(t), sampleKey, sampleStart).Store, time.Now().UTC().Add(time.Second).Truncate(time.Millisecond)
		must(t, db.Update(t.Context(), func(tx *store.Tx) error {
			ctx, sqlTx := tx.SQL()
			_, err := sqlTx.ExecContext(ctx, `INSERT INTO river_leader (leader_id, elected_at, expires_at) VALUES ('killed', $1, $1)`, end)
			return err
		}))
		must(t, AwaitVacancy(t.Context(), db))
		want(t, "the lease has run out", time.Now().After(end), true)
	})
}

func TestTheRevisionRises(t *testing.T) {
	t.Parallel()
	old, _ := makeSample(t, newSQLite(t))
	content := backUp(t, old.Source)
	shown := sure(old.service.Submit(t.Context(), host, service.Resume{Scope: "oracle"}))(t).Facts.Revision
	saveDir := old.saveDir
	for _, step := range []struct {
		name       string
		hasOldData bool
		now        time.Time
	}{
		{"with nothing but the backup", false, restoreTime},
		{"from the same backup again", false, restoreTime.Add(time.Second)},
		{"with a clock that is behind", true, sampleStart},
	} {
		into := Target{Store: newSQLite(t), Vault: old.Vault}
		if step.hasOldData {
			into.SaveDir = saveDir
		}
		sure(restore(t, content, into, step.now))(t)
		if step.hasOldData {
			want(t, "the saved files that are left", len(sure(os.ReadDir(saveDir))(t)), 0)
		}
		p := start(t, into.Store, sampleKey, restoreTime)
		if got := p.service.Situation().Facts.Revision; got <= shown {
			t.Errorf("%s, the revision went from %d to %d", step.name, shown, got)
		}
		shown, saveDir = sure(p.service.Submit(t.Context(), host, service.Resume{Scope: "oracle"}))(t).Facts.Revision, p.saveDir
	}
}

func TestABadFileChangesNothing(t *testing.T) {
	t.Parallel()
	content, _ := sampleBackup(t)
	text := unpack(t, content)
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	aRow := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, `["oracle"`) })
	edited := func(old, replacement string) []byte { return pack(t, strings.Replace(text, old, replacement, 1)) }
	flipped := slices.Clone(content)
	flipped[len(flipped)/2] ^= 1

	tests := map[string]struct {
		content []byte
		want    error
	}{
		"empty":              {nil, ErrNoBackup},
		"a database":         {[]byte("SQLite format 3\x00"), ErrNoBackup},
		"another archive":    {pack(t, "page: {title: Acme}\n"), ErrNoBackup},
		"a newer schema":     {edited(`"schema":`, `"schema":9`), ErrNewer},
		"a newer format":     {pack(t, `{"format":"statusportal-backup","schema":"v2","version":2}`), ErrNewer},
		"half":               {content[:len(content)/2], ErrDamaged},
		"all but a byte":     {content[:len(content)-1], ErrDamaged},
		"a flipped bit":      {flipped, ErrDamaged},
		"twice":              {slices.Concat(content, content), ErrDamaged},
		"no trailer":         {pack(t, strings.Join(lines[:len(lines)-1], "")), ErrDamaged},
		"a row less":         {edited(lines[aRow], ""), ErrDamaged},
		"an edited text":     {edited("Quotes are slow", "Quotes are fast"), ErrDamaged},
		"a value's type":     {edited(`["oracle"`, `[true`), ErrDamaged},
		"a row of no values": {edited(lines[aRow], "[]\n"), ErrDamaged},
		"another table":      {edited(`"table":"pauses"`, `"table":"orders"`), ErrDamaged},
		"a repeated row":     {edited(lines[aRow], lines[aRow]+lines[aRow]), ErrDamaged},
	}
	onEachDatabase(t, func(t *testing.T, open database) {
		p := start(t, open(t), otherKey, sampleStart)
		before := contentOf(t, p.Store)
		for name, test := range tests {
			_, err := restore(t, test.content, Target{Store: p.Store, Vault: vaultOf(t, sampleKey), SaveDir: p.saveDir}, restoreTime)
			wantError(t, name, err, test.want)
		}
		want(t, "the database", contentOf(t, p.Store), before)
		sure(os.Stat(filepath.Join(p.saveDir, "facts.saved")))(t)
	})
}
