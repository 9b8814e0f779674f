package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestPublicStatusKeepsAcknowledgedWritesThroughAKill(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		p := startPortal(t, database)
		for round, killAfter := range []int{7, 23, 41} {
			acknowledged := pauseUntilKilled(t, p, round, killAfter)
			p.start()

			view := p.operatorView()
			var history []string
			for _, entry := range view.StateHistory {
				history = append(history, entry.PublicSummary)
			}
			wantText(t, "the history", strings.Join(history, "\n"), acknowledged...)
			// A write that the kill cut short is there whole, or not at all.
			for _, pause := range view.PausedScopes {
				newest := slices.IndexFunc(history, func(summary string) bool { return strings.Contains(summary, pause.Label) })
				if newest < 0 || !strings.HasSuffix(history[newest], pause.PublicReason) {
					t.Errorf("the pause of %s says %q, unlike its newest entry in %q", pause.Scope, pause.PublicReason, history)
				}
			}
			wantEqual(t, "the state", view.State, status.Paused)
		}
	})
}

// pauseUntilKilled pauses three scopes over and over from six writers, and kills
// the portal in their midst. It returns the reasons of the writes that got a 200.
func pauseUntilKilled(t *testing.T, p *portal, round, killAfter int) (acknowledged []string) {
	t.Helper()
	scopes := []string{"trading", "trading", "payments", "payments", "withdrawals", "withdrawals"}
	// All of a round must fit in the history that the API shows.
	writesEach := status.HistoryLength / len(scopes)
	url, token := p.url("/pause-control/activate"), p.adminToken()

	written := make(chan string)
	var writers sync.WaitGroup
	for writer, scope := range scopes {
		writers.Go(func() {
			for write := range writesEach {
				reason := fmt.Sprintf("Round %d, writer %d, write %d.", round, writer, write)
				got, _ := send(t.Context(), http.MethodPost, url, token, fields{"scope": scope, "reason": reason})
				// A 200 acknowledges, even if the kill then cuts its body short.
				if got.code != http.StatusOK {
					wantEqual(t, "the answer to a write that failed", got.body, "")
					return
				}
				written <- reason
			}
		})
	}
	go func() {
		writers.Wait()
		close(written)
	}()

	for reason := range written {
		if acknowledged = append(acknowledged, reason); len(acknowledged) == killAfter {
			p.kill()
		}
	}
	if len(acknowledged) < killAfter {
		t.Fatalf("the writers failed after %d writes, before the kill", len(acknowledged))
	}
	return acknowledged
}
