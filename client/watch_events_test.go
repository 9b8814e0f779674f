package client_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/domain/status"
)

func TestOnChangeTellsEachChangeOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		portal := newMockPortal(viewAt(1))
		watcher := watchInMemory(t, portal)
		var heard []string
		stop := watcher.OnChange(func(change status.StateChanged) {
			heard = append(heard, fmt.Sprintf("%s>%s", change.PreviousState, change.CurrentState))
		})

		portal.publish(viewAt(2, "payments"))
		time.Sleep(time.Second)
		portal.publish(viewAt(2, "payments")) // Only the time differs.
		portal.publish(staleCopy(viewAt(2, "payments")))
		portal.publish(viewAt(3, "defi"))
		synctest.Wait()
		stop()
		portal.publish(viewAt(4))
		synctest.Wait()

		wantValue(t, "the changes", strings.Join(heard, " "), "operational>paused paused>paused paused>degraded")
	})
}

func TestAStuckCallbackDelaysNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const last = 300
		portal := newMockPortal(viewAt(1))
		watcher := watchInMemory(t, portal)
		release := make(chan struct{})
		var slow, quick []int64
		watcher.OnChange(func(change status.StateChanged) {
			<-release
			slow = append(slow, change.PublicStatus.Revision)
		})
		watcher.OnChange(func(change status.StateChanged) { quick = append(quick, change.PublicStatus.Revision) })

		for revision := int64(2); revision <= last; revision++ {
			portal.publish(viewAt(revision, "payments"))
			synctest.Wait()
		}
		wantValue(t, "a write", postThrough(watcher.Middleware, "/payments"), http.StatusServiceUnavailable)
		wantValue(t, "calls of the other callback", len(quick), last-1)

		close(release)
		synctest.Wait()
		if len(slow) != 1+256 || !slices.IsSorted(slow) || slow[len(slow)-1] != last {
			t.Errorf("want the first change and then the newest 256 in order, got %v", slow)
		}
	})
}
