package replica_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/statusportal/portal/internal/replica"
	"github.com/statusportal/portal/internal/testenv"
)

func TestASignalAloneBringsAChangeAlsoAfterItsConnectionBroke(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	writer, follower := start(t, database, setup{name: "a", isDeaf: true}), start(t, database, setup{name: "b", isStill: true})
	for i := range 3 {
		revision := writer.change(fmt.Sprint("Break ", i))
		testenv.WaitUntil(t, "the follower has the change", func() bool { return follower.has(revision) })
		if i == 1 {
			testenv.WaitUntil(t, "its listener is cut off", func() bool {
				return execute(t, database, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
					WHERE datname = current_database() AND application_name = 'portal listener'`) == 1
			})
		}
	}
}

func TestAReplicaThatLagsIsFlaggedUntilItCatchesUp(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	writer, stuck := start(t, database, setup{name: "a"}), start(t, database, setup{name: "b", isDeaf: true, isStill: true})
	lags := func(member replica.Member) bool { return member.Lags }

	writer.change("A break.")
	writer.waitFor("lags", lags, "b")
	stuck.service.Follow(t.Context())
	writer.waitFor("none lags", lags)
}

func TestTheOddConfigurationIsTheOneThatFewerHave(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	isOdd := func(member replica.Member) bool { return member.IsOdd }
	first := start(t, database, setup{name: "a", digest: "old"})
	start(t, database, setup{name: "b", digest: "new"})
	first.waitFor("differs", isOdd, "b")
	start(t, database, setup{name: "c", digest: "new"})
	first.waitFor("differs", isOdd, "a")
}

func TestAKilledLeaderIsDeposedAndThenDropped(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	leader, survivor := start(t, database, setup{name: "a"}), start(t, database, setup{name: "b"})
	execute(t, database, `INSERT INTO river_leader (leader_id, elected_at, expires_at)
		SELECT id, now(), now() + interval '1 hour' FROM replicas WHERE name = 'a'`)
	survivor.waitFor("leads", func(member replica.Member) bool { return member.Leads }, "a")

	leader.kill()
	survivor.waitFor("is silent", func(member replica.Member) bool { return member.IsSilent }, "a")
	if leaders := execute(t, database, `SELECT FROM river_leader`); leaders > 0 {
		t.Error("its term still runs")
	}
	survivor.waitFor("is listed", isListed, "b")
}

func TestARestartTakesThePlaceOfWhatWasKilled(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	start(t, database, setup{name: "a"}).kill()
	if members := start(t, database, setup{name: "a"}).Members(); len(members) != 1 || !members[0].IsSelf {
		t.Errorf("the list is %+v", members)
	}
}

func TestLeavingWaitsForItsOwnCheckInThatWasCutOff(t *testing.T) {
	t.Parallel()
	database := testenv.PostgresDatabase(t)
	p := start(t, database, setup{name: "a"})
	p.waitFor("is listed", isListed, "a")
	p.kill()

	conn, err := pgx.Connect(t.Context(), database)
	must(t, err)
	_, err = conn.Exec(t.Context(), `BEGIN; UPDATE replicas SET lags = false`)
	must(t, err)
	time.AfterFunc(100*time.Millisecond, func() { _ = conn.Close(context.Background()) })
	p.Leave(t.Context())
	if listed := execute(t, database, `SELECT FROM replicas`); listed != 0 {
		t.Errorf("%d replicas are listed, want none", listed)
	}
}

// BenchmarkPropagation reports the time from the request for a change on one replica until another has it.
func BenchmarkPropagation(b *testing.B) {
	b.Run("signalled", func(b *testing.B) { benchmarkPropagation(b, testenv.PostgresDatabase(b), 10*time.Millisecond) })
	b.Run("behind PgBouncer", func(b *testing.B) {
		benchmarkPropagation(b, testenv.StartPgBouncer(b, testenv.PostgresDatabase(b)), time.Second)
	})
}

// benchmarkPropagation waits for up to spread between changes, so that they do not fall in step with the polls.
func benchmarkPropagation(b *testing.B, databaseURL string, spread time.Duration) {
	b.Helper()
	writer, follower := start(b, databaseURL, setup{name: "a"}), start(b, databaseURL, setup{name: "b"})
	var took []time.Duration
	for b.Loop() {
		time.Sleep(rand.N(spread))
		began := time.Now()
		for revision := writer.change(fmt.Sprint("Break ", len(took))); !follower.has(revision); {
			time.Sleep(100 * time.Microsecond)
		}
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "slowest-ms")
}
