package status_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

func TestAnySequenceOfChangesAgreesWithTheModel(t *testing.T) {
	const seeds, steps = 60, 50
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			p := &portal{tb: t, catalog: oneOf(random, status.BuiltinCatalog(), randomCatalog(random)), now: epoch}
			p.do(access.System(), status.Reconcile{})
			m := &model{catalog: p.catalog, now: epoch, pauses: map[string]asks{}, degraded: map[string]status.Impact{}}

			for range steps {
				p.now = randomStep(random, p.now)
				m.setClock(p.now)
				checkAdvanceIsInvisible(t, p)

				actor, change := oneOf(random, alice, bob, deploy), randomChange(random, m)
				t.Logf("%s %s %T%+[3]v", p.now.Format("15:04:05.0"), actor.Name, change)
				err := applyChecked(t, p, actor, change)
				equal(t, fmt.Sprintf("accepted (error %v)", err), err == nil, m.apply(actor.ID, change, newWindowID(p, m)))
				equal(t, "answers", p.answers(), m.answers())
				checkPublicJSON(t, p.view())
			}
			checkHistoryIsOneChain(t, p.history)
		})
	}
}

// newWindowID returns the id of the window that the model has not seen, if there is one.
func newWindowID(p *portal, m *model) string {
	for _, w := range p.view().MaintenanceWindows {
		if m.window(w.ID) == nil {
			return w.ID
		}
	}
	return ""
}

// applyChecked makes a change, and checks what holds for every change.
func applyChecked(t *testing.T, p *portal, actor access.Actor, change status.Change) error {
	t.Helper()
	input, before := p.facts, toJSON(t, p.facts)
	entries, err := p.try(actor, change)
	equal(t, "the input after Apply", toJSON(t, input), before)

	if len(entries) == 0 {
		equal(t, "facts after a change that stored nothing", toJSON(t, p.facts), before)
	} else {
		equal(t, "revision", p.facts.Revision, input.Revision+1)
	}
	if err == nil {
		equal(t, "the state in which the history ends", p.history[0].To, p.view().State)
		equal(t, "something is still due", p.facts.IsDue(p.now), false)
	}
	return err
}

func checkAdvanceIsInvisible(t *testing.T, p *portal) {
	t.Helper()
	if !p.facts.IsDue(p.now) {
		return
	}
	advanced := *p
	advanced.do(access.System(), status.Advance{})
	equal(t, "the view before Advance", p.view(), advanced.view(),
		// These tell of what is stored.
		cmpopts.IgnoreFields(status.PublicView{}, "Revision", "UpdatedAt"),
		cmpopts.IgnoreFields(status.ComponentView{}, "UpdatedAt"))
}

var nullField = regexp.MustCompile(`"(\w+)":null`)

func checkPublicJSON(t *testing.T, view *status.PublicView) {
	t.Helper()
	// The push holds the banner as well as the view.
	encoded := toJSON(t, view.Update(status.Operational))
	for _, actor := range []access.Actor{alice, bob, deploy} {
		if strings.Contains(encoded, actor.ID) || strings.Contains(encoded, actor.Name) {
			t.Fatalf("the public can see %s: %s", actor.Name, encoded)
		}
	}
	for _, match := range nullField.FindAllStringSubmatch(encoded, -1) {
		switch match[1] {
		case "retryAfterSeconds", "maintenanceWindow", "estimatedEndAt", "expiresAt":
		default:
			t.Fatalf("%s is null: %s", match[1], encoded)
		}
	}
}

func checkHistoryIsOneChain(t *testing.T, newestFirst []status.Entry) {
	t.Helper()
	for i, earlier := range newestFirst[1:] {
		if later := newestFirst[i]; later.From != earlier.To || later.At.Before(earlier.At) {
			t.Fatalf("%+v does not follow %+v", later, earlier)
		}
	}
}
