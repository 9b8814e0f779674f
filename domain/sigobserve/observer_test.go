package sigobserve_test

import (
	"slices"
	"testing"

	"github.com/statusportal/portal/domain/sigobserve"
)

func TestPrincipal(t *testing.T) {
	for identity, want := range map[string]string{
		"abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
		"":    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
	} {
		if got := sigobserve.Principal([]byte(identity)); got != want {
			t.Errorf("Principal(%q) = %s, want %s", identity, got, want)
		}
	}
}

func TestFanoutTellsEachObserverInTurn(t *testing.T) {
	var told []string
	named := func(name string) sigobserve.Observer {
		return sigobserve.ObserverFunc(func(e sigobserve.Event) { told = append(told, name+" "+string(e.Op)) })
	}
	sigobserve.Fanout(named("a"), nil, named("b")).Observe(sigobserve.Event{Op: sigobserve.OpSign})
	sigobserve.Fanout(nil, named("c")).Observe(sigobserve.Event{Op: sigobserve.OpBind})
	if want := []string{"a sign", "b sign", "c bind"}; !slices.Equal(told, want) {
		t.Errorf("told %q, want %q", told, want)
	}
}

func TestFanoutOfNothingIsNil(t *testing.T) {
	if got := sigobserve.Fanout(nil, sigobserve.Fanout()); got != nil {
		t.Errorf("Fanout = %v, want nil", got)
	}
}
