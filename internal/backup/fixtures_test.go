package backup

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/statusportal/portal/internal/store"
)

var addFixture = flag.Bool("add-fixture", false, "write the fixture of the latest schema, which must have none yet")

// A fixture is a folder with these files, which an earlier version wrote.
const (
	fixtureDatabase = "portal.db"
	fixtureBackup   = "portal.backup"
	fixtureSecrets  = "secrets.json"
)

func TestAddFixture(t *testing.T) {
	if !*addFixture {
		return
	}
	draft := t.TempDir()
	db := sure(store.OpenSQLite(filepath.Join(draft, fixtureDatabase)))(t)
	p, known := makeSample(t, db)
	content := backUp(t, p.Source)
	for table, rows := range contentOf(t, db) {
		if len(rows) == 0 {
			t.Fatalf("%s is empty: add to makeSample", table)
		}
	}
	must(t, db.Close())
	must(t, os.WriteFile(filepath.Join(draft, fixtureBackup), content, 0o600))
	must(t, os.WriteFile(filepath.Join(draft, fixtureSecrets), append(sure(json.MarshalIndent(known, "", "  "))(t), '\n'), 0o600))
	// It overwrites nothing.
	must(t, os.CopyFS(fmt.Sprintf("testdata/schema-%05d", sure(store.LatestSchema())(t)), os.DirFS(draft)))
}

func TestEveryFixtureOpens(t *testing.T) {
	folders := sure(filepath.Glob("testdata/schema-*"))(t)
	if len(folders) == 0 {
		t.Fatal("there is no fixture")
	}
	for _, folder := range folders {
		var known secrets
		must(t, json.Unmarshal(sure(os.ReadFile(filepath.Join(folder, fixtureSecrets)))(t), &known))
		t.Run(filepath.Base(folder)+"/database", func(t *testing.T) {
			t.Parallel()
			copied := t.TempDir()
			must(t, os.CopyFS(copied, os.DirFS(folder)))
			p := start(t, openSQLite(t, filepath.Join(copied, fixtureDatabase)), known.Key, restoreTime)
			p.wantSample(t, known)
			p.wantSealed(t, known)
		})

		content := sure(os.ReadFile(filepath.Join(folder, fixtureBackup)))(t)
		t.Run(filepath.Base(folder)+"/backup", func(t *testing.T) {
			onEachDatabase(t, func(t *testing.T, open database) {
				db := open(t)
				sure(restore(t, content, Target{Store: db, Vault: vaultOf(t, known.Key)}, restoreTime))(t)
				p := start(t, db, known.Key, restoreTime)
				p.wantSample(t, known)
				p.wantSealed(t, known)

				db = open(t)
				sure(restore(t, content, Target{Store: db, Vault: vaultOf(t, otherKey), NewKey: true}, restoreTime))(t)
				start(t, db, otherKey, restoreTime).wantSample(t, known)
			})
		})
	}
}
