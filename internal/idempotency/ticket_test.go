package idempotency_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/idempotency"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestAKeyedWriteIsMadeOnceInADay(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		db, began, writes := open(), time.Now().UTC(), 0
		for _, step := range []struct {
			name, caller, key, request string
			after                      time.Duration
			want                       string
			refusal                    fault.Code
		}{
			{name: "a refusal leaves the key unused", key: "k", request: "bad", refusal: fault.Invalid},
			{name: "a first write", key: "k", want: "1"},
			{name: "its retry", key: "k", after: 23 * time.Hour, want: "1 again"},
			{name: "another request", key: "k", request: "other", refusal: fault.KeyReused},
			{name: "another caller", caller: "other", key: "k", want: "2"},
			{name: "no key", want: "3"},
			{name: "no key again", want: "4"},
			{name: "a long key", key: strings.Repeat("k", 256), refusal: fault.Invalid},
			{name: "a day later", key: "k", after: 25 * time.Hour, want: "5"},
		} {
			write := func() ([]byte, error) {
				if step.request == "bad" {
					return nil, fault.Field("request", "is bad")
				}
				writes++
				return fmt.Append(nil, writes), nil
			}
			var answer idempotency.Answer
			caller := access.Caller{Actor: access.Actor{ID: step.caller}}
			ticket, err := idempotency.NewTicket([]byte("secret"), caller, step.key, "write", step.request)
			if err == nil {
				err = db.Update(t.Context(), func(tx *store.Tx) (err error) {
					answer, err = ticket.Once(tx, began.Add(step.after), write)
					return err
				})
			}
			got := string(answer.JSON)
			if answer.Replayed {
				got += " again"
			}
			if got != step.want || fault.CodeOf(err) != step.refusal {
				t.Errorf("%s: got %q and %v, want %q and %q", step.name, got, err, step.want, step.refusal)
			}
		}
	})
}
