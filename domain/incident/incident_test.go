package incident_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/redact"
)

var (
	now     = minute(100)
	message = redact.New(redact.Known{}).RedactMarkdown("We are on it.")
)

func minute(n int) time.Time { return time.Date(2027, time.March, 1, 0, n, 0, 0, time.UTC) }

func at(n int, status incident.Status) incident.Draft {
	return incident.Draft{Message: message, Status: status, At: minute(n)}
}

// told returns a minor incident on api that started at minute 10, with more updates.
func told(t *testing.T, drafts ...incident.Draft) *incident.Incident {
	t.Helper()
	post, err := incident.Open(incident.Draft{Message: message, At: minute(10), Components: []string{"api"}}, time.Time{}, now)
	for _, draft := range drafts {
		if err == nil {
			post, err = post.Incident.Post(draft, now)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return post.Incident
}

func wantPhases(t *testing.T, of *incident.Incident, want string) {
	t.Helper()
	var got []string
	for _, phase := range of.Phases() {
		until := ""
		if !phase.Until.IsZero() {
			until = fmt.Sprint(phase.Until.Sub(minute(0)).Minutes())
		}
		got = append(got, fmt.Sprintf("%v-%s %s %v", phase.From.Sub(minute(0)).Minutes(), until, phase.Impact, phase.Components))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("phases = %q, want %q", got, want)
	}
}

func wantRefusal(t *testing.T, err error, beginning string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), beginning) {
		t.Errorf("got %v, want %q", err, beginning)
	}
}

func TestIDs(t *testing.T) {
	if id := incident.NewID(); !regexp.MustCompile(`^[a-z0-9]{12}$`).MatchString(id) || id == incident.NewID() {
		t.Errorf("id = %q", id)
	}
}

func TestPhasesFollowTheUpdates(t *testing.T) {
	worse, wider := at(20, incident.Identified), at(30, "")
	worse.Impact, wider.Components = incident.Critical, []string{"api", "cache"}
	for want, drafts := range map[string][]incident.Draft{
		"10- minor [api]":                       {at(20, incident.Monitoring)},
		"10-20 minor [api], 50- minor [api]":    {at(20, incident.Resolved), at(50, incident.Identified)},
		"10-40 minor [api]":                     {at(40, incident.Resolved), at(90, incident.Postmortem), at(20, "")},
		"10-20 minor [api], 20- critical [api]": {at(30, incident.Monitoring), worse},
		"10-20 minor [api], 20-30 critical [api], 30-40 critical [api cache]": {worse, wider, at(40, incident.Resolved)},
	} {
		wantPhases(t, told(t, drafts...), want)
	}
}

func TestShiftsTellWhatEachUpdateChanged(t *testing.T) {
	moved := at(20, incident.Identified)
	moved.Impact, moved.Components = incident.Major, []string{"cache"}
	var got []string
	for _, update := range slices.Backward(told(t, moved, at(30, ""), at(40, incident.Resolved)).Updates) {
		got = append(got, fmt.Sprint(update.Shifts))
	}
	want := []string{
		"[{api operational degraded_performance}]",
		"[{api degraded_performance operational} {cache operational partial_outage}]",
		"[]",
		"[{cache partial_outage operational}]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("shifts = %q", got)
	}
}

func TestAnIncidentWhollyInThePast(t *testing.T) {
	post, err := incident.Open(incident.Draft{Message: message, At: minute(10), Components: []string{"api"}}, minute(40), now)
	if err == nil {
		post, err = post.Incident.Post(at(15, incident.Identified), now)
	}
	if err != nil || post.Incident.Status != incident.Resolved || !post.Incident.ResolvedAt.Equal(minute(40)) {
		t.Fatalf("got %+v, %v", post.Incident, err)
	}
	wantPhases(t, post.Incident, "10-40 minor [api]")
}

func TestUpdatesThatAreRefused(t *testing.T) {
	open, over := told(t, at(30, incident.Monitoring)), told(t, at(30, incident.Resolved))
	full := told(t, slices.Repeat([]incident.Draft{at(20, "")}, incident.MaxUpdates-1)...)
	for _, refused := range []struct {
		to    *incident.Incident
		draft incident.Draft
		want  string
	}{
		{open, at(20, incident.Resolved), "at must not be before the newest"},
		{open, at(5, ""), "at must not be before the incident's start"},
		{open, at(102, ""), "at must not be in the future"},
		{open, at(40, incident.Completed), "status must be one of"},
		{over, at(20, incident.Postmortem), "at must not be before the newest"},
		{told(t, at(30, incident.Resolved), at(40, incident.Postmortem)), at(50, incident.Postmortem), "This incident has a postmortem"},
		{full, at(30, incident.Monitoring), "An incident can have at most 200"},
		{incident.Announce(incident.Plan{ID: "mw-1", Reason: message}, now, now).Incident, at(30, ""), "The timeline of maintenance follows"},
	} {
		_, err := refused.to.Post(refused.draft, now)
		wantRefusal(t, err, refused.want)
	}
	if _, err := full.Post(at(30, incident.Resolved), now); err != nil {
		t.Errorf("a full timeline cannot be resolved: %v", err)
	}
}

func TestCorrections(t *testing.T) {
	worse := at(20, incident.Identified)
	worse.Impact = incident.Critical
	original, later := told(t, worse, at(40, incident.Resolved)), now.Add(time.Minute)
	resolving := original.Updates[0].ID

	corrected, err := original.Correct(incident.Correction{Impact: incident.Major, Components: []string{"cache"}, StartedAt: minute(15)}, later)
	if err != nil {
		t.Fatal(err)
	}
	post, err := corrected.CorrectUpdate(resolving, redact.Markdown{}, minute(35), later)
	if err != nil || post.Update.ID != resolving || post.Update.Message != message || !post.Update.UpdatedAt.Equal(later) {
		t.Fatalf("got %+v, %v", post.Update, err)
	}
	wantPhases(t, post.Incident, "15-35 major [cache]")
	wantPhases(t, original, "10-20 minor [api], 20-40 critical [api]")

	if same, _ := corrected.Correct(incident.Correction{Impact: incident.Major}, later); same != corrected {
		t.Error("a correction that changes nothing made a new incident")
	}
	_, err = original.Correct(incident.Correction{StartedAt: minute(25)}, later)
	wantRefusal(t, err, "startedAt must not be after an update")
	_, err = original.CorrectUpdate(resolving, message, minute(15), later)
	wantRefusal(t, err, "at must keep the update on its side")
}

func TestOnceOverAnIncidentIsAsBadAsItEverWas(t *testing.T) {
	worse, better := at(20, incident.Identified), at(30, incident.Monitoring)
	worse.Impact, worse.Components = incident.Critical, []string{"api", "trading"}
	better.Impact, better.Components = incident.NoImpact, []string{"cache"}
	for _, test := range []struct {
		then []incident.Draft
		want string
	}{
		{nil, "none [cache]"},
		{[]incident.Draft{at(40, incident.Resolved)}, "critical [api trading cache]"},
		{[]incident.Draft{at(40, incident.Resolved), at(50, incident.Postmortem)}, "critical [api trading cache]"},
		{[]incident.Draft{at(40, incident.Resolved), at(50, incident.Identified)}, "none [cache]"},
	} {
		one := told(t, append([]incident.Draft{worse, better}, test.then...)...)
		if got := fmt.Sprint(one.Impact, " ", one.Components); got != test.want {
			t.Errorf("%s: got %s, want %s", one.Status, got, test.want)
		}
		if impact, components := one.Latest(); impact != better.Impact || !slices.Equal(components, better.Components) {
			t.Errorf("%s: the latest is %s %v", one.Status, impact, components)
		}
		wantPhases(t, one, "10-20 minor [api], 20-30 critical [api trading]")
	}
}

func TestFillingInAPastIncidentKeepsHowItBegan(t *testing.T) {
	post, err := incident.Open(incident.Draft{Message: message, At: minute(10), Impact: incident.Critical, Components: []string{"api"}}, minute(40), now)
	if err != nil {
		t.Fatal(err)
	}
	better := at(30, incident.Monitoring)
	better.Impact = incident.Minor
	_, err = post.Incident.Post(better, now)
	wantRefusal(t, err, "at must not be before every other update")

	for _, draft := range []incident.Draft{at(10, ""), better} {
		if post, err = post.Incident.Post(draft, now); err != nil {
			t.Fatal(err)
		}
	}
	wantPhases(t, post.Incident, "10-30 critical [api], 30-40 minor [api]")
}
