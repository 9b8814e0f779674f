package handlers_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store/storetest"
)

const replayedHeader = "Idempotent-Replayed"

func TestARepeatedKeyGetsTheFirstAnswer(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		p := newPortal(t, setup{open: open})
		admin := p.token(access.Admin)
		keyed := func(key, path, body string) request {
			return request{path: path, body: body, token: admin, headers: headers{"Idempotency-Key": key}}
		}
		const route, body = "/pause-control/activate", `{"scope":"trading","reason":"Halted"}`
		fresh := want{status: 200, headers: headers{replayedHeader: ""}}

		first := p.do(keyed("one", route, body)).check(t, fresh)
		p.submit(service.Resume{Scope: "trading"})
		replayed := want{status: 200, has: texts(first.body), headers: headers{replayedHeader: "true"}}
		another := keyed("one", route, body)
		another.token = p.token(access.Admin)
		p.run(t, []row{
			{"a repeat", keyed("one", route, body), replayed},
			{"in other words", keyed("one", "/api/v1"+route, `{ "reason": "Halted", "scope": "trading" }`), replayed},
			{"another body", keyed("one", route, `{"scope":"all","reason":"Halted"}`), problem(422, fault.KeyReused, "Idempotency-Key")},
			{"another route", keyed("one", "/pause-control/resume", body), problem(422, fault.KeyReused)},
			{"a long key", keyed(strings.Repeat("k", 256), route, body), invalid("Idempotency-Key", "255")},
			{"a refused write", keyed("two", route, `{"scope":"trading"}`), invalid("reason")},
			{"none of those paused", request{path: "/status"}, want{status: 200, has: texts(`"pausedScopes":[]`)}},
			{"a refusal spends no key", keyed("two", route, body), fresh},
			{"keys are each caller's own", another, fresh},
		})
	})
}

func TestConcurrentRepeatsWriteOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		p := newPortal(t, setup{open: open})
		announce := request{
			path: "/status/maintenance", body: `{"reason":"Work","blocking":false}`,
			token: p.token(access.Admin), headers: headers{"Idempotency-Key": "one"},
		}
		var calls sync.WaitGroup
		var replays atomic.Int32
		for range 8 {
			calls.Go(func() {
				if p.do(announce).check(t, want{status: 200}).header.Get(replayedHeader) == "true" {
					replays.Add(1)
				}
			})
		}
		calls.Wait()
		if windows := len(p.view().MaintenanceWindows); windows != 1 || replays.Load() != 7 {
			t.Errorf("%d windows and %d replays, want 1 and 7", windows, replays.Load())
		}
	})
}
