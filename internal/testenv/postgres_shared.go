package testenv

import (
	"errors"
	"sync"
	"testing"
)

// shared is package-level because its life is that of the test binary.
var shared sharedCluster

type sharedCluster struct {
	managed bool // whether Main is there to close it

	once    sync.Once
	cluster *cluster
	err     error
}

// PostgresDatabase returns the URL of a new, empty database that is dropped when
// the test ends. All tests of a package share one server, which starts on first
// use; the package's TestMain must call [Main].
func PostgresDatabase(tb testing.TB) string {
	tb.Helper()
	server, err := shared.get(postgresPrograms(tb))
	if err != nil {
		tb.Fatalf("start PostgreSQL: %v", err)
	}
	name, err := server.createDatabase()
	if err != nil {
		tb.Fatalf("create a database: %v", err)
	}
	tb.Cleanup(func() {
		if err := server.dropDatabase(name); err != nil {
			tb.Errorf("drop the test's database: %v", err)
		}
	})
	return server.url(name)
}

func (s *sharedCluster) get(programs string) (*cluster, error) {
	if !s.managed {
		return nil, errors.New("the package's TestMain must call testenv.Main")
	}
	s.once.Do(func() { s.cluster, s.err = newCluster(programs) })
	return s.cluster, s.err
}

func (s *sharedCluster) close() error {
	if s.cluster == nil {
		return nil
	}
	return s.cluster.close()
}
