package e2e

import (
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestADirectURLListensPastThePooler(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	p := startReplicas(t, testenv.StartPgBouncer(t, database), setup{env: []string{"PORTAL_DATABASE_DIRECT_URL=" + database}})[0]
	testenv.WaitUntil(t, "it listens", func() bool {
		return len(query[int](t, database, `SELECT pid FROM pg_stat_activity
			WHERE datname = current_database() AND application_name = 'portal listener' AND query LIKE 'LISTEN%'`)) == 1
	})
	wantNoText(t, "the log", p.log(), "behind a pooler")
}
