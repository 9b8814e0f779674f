package e2e

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

// A setup is how a portal differs from one that is not configured.
type setup struct {
	// postgres is the URL of a database; empty for SQLite.
	postgres string
	// files are put in the portal's working folder, by name. It reads portal.yaml there.
	files map[string]string
	// env holds further variables, as NAME=value.
	env []string
}

// configured is the setup with this portal.yaml and these variables.
func configured(yaml string, env ...string) setup {
	return setup{files: map[string]string{"portal.yaml": yaml}, env: env}
}

// A portal is "portal serve" with a port and a folder that outlast its restarts.
type portal struct {
	setup

	t       *testing.T
	address string
	folder  string
	// runs has one process for each start, the latest last.
	runs  []*testenv.Process
	token string
}

// startPortal returns once the portal serves. It is killed when the test ends.
func startPortal(t *testing.T, with setup) *portal {
	t.Helper()
	p := &portal{setup: with, t: t, address: testenv.ReserveAddress(t), folder: t.TempDir()}
	p.env = append([]string{"PORTAL_LISTEN=" + p.address, "PORTAL_LOG_LEVEL=debug", "PORTAL_DRAIN=0s"}, with.env...)
	if p.postgres != "" {
		p.env = append(p.env, "PORTAL_DATABASE_URL="+p.postgres, "PORTAL_SECRET_KEY="+rand.Text()+rand.Text())
	}
	for name, content := range with.files {
		p.writeFile(name, content)
	}
	p.start()
	return p
}

// onEachDatabase runs a test in parallel on SQLite and on PostgreSQL.
func onEachDatabase(t *testing.T, test func(*testing.T, setup)) {
	t.Helper()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, setup{})
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, setup{postgres: testenv.PostgresDatabase(t)})
	})
}

// start runs a portal that is not running, and waits until it serves.
func (p *portal) start() {
	p.t.Helper()
	p.runs = append(p.runs, testenv.StartProcess(p.t, p.command("serve")))
	p.process().WaitForOutput("msg=serving")
}

// kill is kill -9.
func (p *portal) kill() {
	p.t.Helper()
	p.process().Stop(syscall.SIGKILL)
}

func (p *portal) restart() {
	p.t.Helper()
	p.kill()
	p.start()
}

func (p *portal) process() *testenv.Process { return p.runs[len(p.runs)-1] }

// log returns all that the portal has printed, over all its runs.
func (p *portal) log() string {
	var log strings.Builder
	for _, run := range p.runs {
		log.WriteString(run.Output())
	}
	return log.String()
}

func (p *portal) url(route string) string { return "http://" + p.address + route }

// command is the binary as it is run on the portal's host, with the portal's settings.
func (p *portal) command(args ...string) *exec.Cmd {
	p.t.Helper()
	return portalCommand(p.t, p.folder, p.env, args...)
}

// path returns where a file of the portal's working folder is.
func (p *portal) path(name string) string { return filepath.Join(p.folder, name) }

func (p *portal) writeFile(name, content string) {
	p.t.Helper()
	must(p.t, os.WriteFile(p.path(name), []byte(content), 0o600))
}

// adminToken returns an API token, which is made on first use.
func (p *portal) adminToken() string {
	p.t.Helper()
	if p.token == "" {
		p.token = output(p.t, p.command("token", "create", "--name", "tests", "--role", "ADMIN"))
	}
	return p.token
}
