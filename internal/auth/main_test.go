package auth_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v (cause: %v)", err, errors.Unwrap(err))
	}
}

// errOf keeps only the error of a call.
func errOf[T any](_ T, err error) error { return err }

func wantCode(t *testing.T, err error, want fault.Code) {
	t.Helper()
	if got := fault.CodeOf(err); got != want {
		t.Errorf("got code %q (%v), want %q", got, err, want)
	}
}

func wantField(t *testing.T, err error, want string) {
	t.Helper()
	if coded, ok := errors.AsType[*fault.Error](err); !ok || coded.Field != want {
		t.Errorf("got %v, want an error in the field %q", err, want)
	}
}

// race makes n calls at once. It returns how many succeed, and expects the
// others to fail with the code lost.
func race(t *testing.T, n int, lost fault.Code, call func(i int) error) int {
	t.Helper()
	var calls sync.WaitGroup
	var won atomic.Int32
	for i := range n {
		calls.Go(func() {
			if err := call(i); err != nil {
				wantCode(t, err, lost)
			} else {
				won.Add(1)
			}
		})
	}
	calls.Wait()
	return int(won.Load())
}
