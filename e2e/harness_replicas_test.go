package e2e

import (
	"crypto/rand"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/statusportal/portal/internal/testenv"
)

// replicas are portals with one database, key and base URL.
type replicas []*portal

// startReplicas starts one for each setup, all at the same moment. They share an ADMIN token.
func startReplicas(t *testing.T, databaseURL string, setups ...setup) (all replicas) {
	t.Helper()
	shared := []string{
		"PORTAL_DATABASE_URL=" + databaseURL, "PORTAL_SECRET_KEY=" + rand.Text() + rand.Text(),
		"PORTAL_LOG_LEVEL=debug", "PORTAL_DRAIN=0s",
	}
	for _, with := range setups {
		p := &portal{setup: with, t: t, address: testenv.ReserveAddress(t), folder: t.TempDir()}
		p.env = slices.Concat(shared, []string{"PORTAL_LISTEN=" + p.address}, with.env)
		for name, content := range with.files {
			p.writeFile(name, content)
		}
		p.runs = append(p.runs, testenv.StartProcess(t, p.command("serve")))
		all = append(all, p)
	}
	for _, p := range all {
		p.process().WaitForOutput("msg=serving")
	}
	for _, p := range all {
		p.token = all[0].adminToken()
	}
	return all
}

// name is what the console calls a replica.
func (p *portal) name() string {
	host, err := os.Hostname()
	must(p.t, err)
	return host + strings.TrimPrefix(p.address, "127.0.0.1")
}

// waitForLeader returns the one of them that River has elected, and the rest.
func (all replicas) waitForLeader(databaseURL string) (leader *portal, followers replicas) {
	t := all[0].t
	t.Helper()
	i := -1
	testenv.WaitUntil(t, "there is a leader", func() bool {
		names := query[string](t, databaseURL, `SELECT replicas.name FROM replicas JOIN river_leader ON leader_id = id`)
		i = slices.IndexFunc(all, func(p *portal) bool { return slices.Contains(names, p.name()) })
		return i >= 0
	})
	return all[i], slices.Delete(slices.Clone(all), i, i+1)
}

// query returns the one column of a statement's rows.
func query[T any](t *testing.T, databaseURL, statement string) []T {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), databaseURL)
	must(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	rows, _ := conn.Query(t.Context(), statement)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	must(t, err)
	return values
}

// at returns the same browser, sent to another replica. Cookies take no notice of the port.
func (s *session) at(p *portal) *session { return &session{portal: p, client: s.client} }

// startCaddy runs deploy/Caddyfile in front of two replicas, with only its addresses replaced.
func startCaddy(t *testing.T, a, b *portal) (address string) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "caddy"), "run", "--config", "Caddyfile")
	cmd.Dir, address = t.TempDir(), testenv.ReserveAddress(t)
	cmd.Env = []string{"HOME=" + cmd.Dir}
	shipped, err := os.ReadFile(filepath.Join(moduleRoot, "deploy", "Caddyfile"))
	must(t, err)
	local := strings.NewReplacer("portal-a:8080", a.address, "portal-b:8080", b.address,
		":8080 {", "http://"+address+" {\n\tbind 127.0.0.1").Replace(string(shipped))
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "Caddyfile"), []byte(local), 0o600))

	testenv.StartProcess(t, cmd)
	testenv.WaitUntil(t, "Caddy serves", func() bool {
		got, err := send(t.Context(), http.MethodGet, "http://"+address+"/health/ready", "", nil)
		return err == nil && got.code == http.StatusOK
	})
	return address
}
