package status

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// MaxWindows is how many windows can be running or announced at once.
const MaxWindows = 200

// An id begins with one of these, which says for good whether the window is separate.
const (
	sharedPrefix   = "mw-"
	separatePrefix = "sw-"
)

// SetMaintenance starts, announces or edits a window.
//
// With an ID it edits that window. Without one, a blocking window for now
// updates the one that is active, and anything else is a new window, unless
// the very same is already announced.
type SetMaintenance struct {
	ID string
	// Separate makes a new window whatever is active, and no later change
	// without an ID updates it. So its maker can clear it and lift nobody else's lock.
	Separate bool
	Reason   redact.Text
	// StartsAt means now if it has passed. If zero, a window keeps its start.
	StartsAt time.Time
	// EndsAt is zero for "until cleared".
	EndsAt time.Time
	// AffectedScopes and Blocking keep their values if nil. A new window
	// blocks, and affects everything.
	AffectedScopes []string
	Blocking       *bool
}

// WindowID returns the id of the window that [Apply] makes or edits, given the
// same facts and time. It means nothing if the change is refused.
func (c SetMaintenance) WindowID(facts Facts, now time.Time) string {
	j := newJournal(nil, facts, now)
	if twin := c.twin(j); twin != nil {
		return twin.ID
	}
	if target, _ := c.target(j); target != nil {
		return target.ID
	}
	return c.newID(j)
}

func (c SetMaintenance) apply(j *journal) error {
	if c.twin(j) != nil {
		return nil
	}
	target, err := c.target(j)
	if err != nil {
		return err
	}
	window := Window{ID: c.newID(j), Blocking: true, CreatedBy: j.actor, StartsAt: j.now}
	if target != nil {
		window = *target
	}
	if window, err = c.edit(j, window); err != nil {
		return err
	}

	switch {
	case target != nil:
		j.replaceWindow(target, window)
	case len(j.facts.Windows) >= MaxWindows:
		return tooManyWindows()
	default:
		j.addWindow(window)
	}
	return nil
}

// twin returns the announced window that the change would only make again, or nil.
func (c SetMaintenance) twin(j *journal) *Window {
	if NormalizeID(c.ID) != "" || c.Separate || !c.StartsAt.After(j.now) {
		return nil
	}
	return lookUp(j.facts.Windows, func(w Window) bool {
		return !w.StartRecorded && !strings.HasPrefix(w.ID, separatePrefix) && w.Reason == c.Reason &&
			w.Blocking == (c.Blocking == nil || *c.Blocking) && w.StartsAt.Equal(c.StartsAt) && w.Term.End().Equal(c.EndsAt) &&
			slices.Equal(idSet(w.AffectedScopes), idSet(c.AffectedScopes))
	})
}

func idSet(ids []string) []string {
	set := make([]string, len(ids))
	for i, id := range ids {
		set[i] = NormalizeID(id)
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// target returns the window that the change edits, or nil if it makes a new one.
func (c SetMaintenance) target(j *journal) (*Window, error) {
	nonBlocking := c.Blocking != nil && !*c.Blocking
	id := NormalizeID(c.ID)
	if id == "" {
		if c.Separate || nonBlocking || c.StartsAt.After(j.now) {
			return nil, nil
		}
		return j.lockingWindow(), nil
	}
	window := j.window(id)
	switch {
	case c.Separate:
		return nil, fault.Field("separate", "makes a new window, so it cannot go with an id")
	case window == nil:
		return nil, fault.Field("id", "must be that of a running or announced window; leave it out to make a new one")
	case window.Blocking && nonBlocking:
		return nil, fault.Field("blocking", "cannot be turned off for a blocking window; clear it and announce a new one")
	}
	return window, nil
}

func (c SetMaintenance) edit(j *journal, window Window) (Window, error) {
	window.Reason = c.Reason
	if c.Blocking != nil {
		window.Blocking = *c.Blocking
	}
	if c.AffectedScopes != nil {
		scopes, err := j.catalog.checkScopes("affectedScopes", c.AffectedScopes)
		if err != nil {
			return Window{}, err
		}
		window.AffectedScopes = scopes
	}

	if c.StartsAt.After(j.now) {
		window.StartsAt, window.StartRecorded = c.StartsAt, false
	} else if !c.StartsAt.IsZero() && !window.StartRecorded {
		window.StartsAt = j.now
	}
	window.StartRecorded = window.started(j.now)

	if err := checkEnd("estimatedEndAt", c.EndsAt, j.now); err != nil {
		return Window{}, err
	}
	if reached(c.EndsAt, window.StartsAt) {
		return Window{}, fault.Field("estimatedEndAt", "must be after the start")
	}
	if NormalizeID(c.ID) != "" {
		// Whoever names a window means to move it, whatever others asked for.
		window.Term = nil
	}
	window.Term = window.Term.with(j.actor.ID, c.EndsAt)
	return window, nil
}

func (j *journal) window(id string) *Window {
	return lookUp(j.facts.Windows, func(w Window) bool { return w.ID == id })
}

// lockingWindow returns the running blocking window that ends last, or nil. Separate ones do not count.
func (j *journal) lockingWindow() *Window {
	isSeparate := func(w WindowView) bool { return strings.HasPrefix(w.ID, separatePrefix) }
	lead := leadingWindow(slices.DeleteFunc(resolveWindows(j.facts, j.now), isSeparate))
	if lead == nil || !lead.Active {
		return nil
	}
	return j.window(lead.ID)
}

// newID never repeats, as a revision is never reused and adds one such window at most.
func (c SetMaintenance) newID(j *journal) string {
	return pick(c.Separate, separatePrefix, sharedPrefix) + strconv.FormatInt(j.facts.Revision+1, 10)
}

func (j *journal) addWindow(window Window) {
	j.facts.Windows = append(j.facts.Windows, window)
	j.recordWindow(window, pick(window.StartRecorded, "started", "scheduled"))
}

func (j *journal) replaceWindow(target *Window, window Window) {
	if target.equal(window) {
		return
	}
	verb := "updated"
	if window.StartRecorded != target.StartRecorded {
		verb = pick(window.StartRecorded, "started", "stopped and postponed")
	}
	*target = window
	j.recordWindow(window, verb)
}

func tooManyWindows() error {
	return fault.New(fault.Invalid, "At most %d windows can be running or announced. Cancel one first.", MaxWindows)
}

func (j *journal) recordWindow(window Window, verb string) {
	trigger := pick(window.StartRecorded, MaintenanceEnabled, MaintenanceScheduled)
	j.record(Entry{Trigger: trigger, Headline: window.kind() + " " + verb, Reason: window.Reason})
}

func (w Window) kind() string { return pick(w.Blocking, "Maintenance", "Non-blocking maintenance") }

func (w Window) equal(other Window) bool {
	return w.Reason == other.Reason && w.Blocking == other.Blocking && w.StartsAt.Equal(other.StartsAt) &&
		w.Term.equal(other.Term) && slices.Equal(w.AffectedScopes, other.AffectedScopes)
}

// compareWindows orders windows by their start.
func compareWindows(a, b Window) int {
	if order := a.StartsAt.Compare(b.StartsAt); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

func pick[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}
