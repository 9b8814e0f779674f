package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestARollingRestartDropsNoRequest(t *testing.T) {
	t.Parallel()
	// An empty variable leaves the default, which is what this tests.
	with := setup{env: []string{"PORTAL_DRAIN="}}
	all := startReplicas(t, testenv.PostgresDatabase(t), with, with)
	front := &portal{t: t, address: startCaddy(t, all[0], all[1]), token: all[0].token}

	stopReading := front.startLoad(func(view *status.PublicView) error {
		if view.Stale {
			return fmt.Errorf("revision %d is stale", view.Revision)
		}
		return nil
	})
	var writer sync.WaitGroup
	writing, stopWriting := context.WithCancel(t.Context())
	defer writer.Wait()
	defer stopWriting()
	writer.Go(func() {
		// Nothing is tried again, and no key would make that safe.
		for i := 0; writing.Err() == nil; i++ {
			got, err := send(t.Context(), http.MethodPost, front.url("/pause-control/activate"), front.token,
				fields{"scope": "defi", "reason": fmt.Sprintf("Step %d.", i)})
			if err != nil || got.code != http.StatusOK {
				t.Errorf("write %d: %v, %d %s", i, err, got.code, got.body)
			}
			time.Sleep(loadPace)
		}
	})

	for _, p := range all {
		wantEqual(t, "the exit code", p.process().Stop(syscall.SIGTERM), 0)
		p.start()
		// As a deploy would, wait until the balancer has it back. Only the balancer opens sockets there.
		testenv.WaitUntil(t, "the balancer sends it a socket", func() bool {
			front.openSocket().next()
			return !strings.Contains(p.asAdmin(http.MethodGet, "/metrics", nil).body, "\nportal_sockets 0\n")
		})
	}
	stopReading()
	for _, p := range all {
		wantNoText(t, "the log", p.log(), "level=ERROR")
	}
}
