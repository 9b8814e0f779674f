package statuspage

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// files holds contents by path.
type files map[string]string

// savedPage returns the answers of a made-up page.
func savedPage(t *testing.T) files {
	t.Helper()
	saved := files{}
	for _, name := range []string{"summary.json", "incidents.json"} {
		content, err := os.ReadFile(filepath.Join("testdata", name))
		must(t, err)
		saved[name] = string(content)
	}
	return saved
}

func (f files) read(t *testing.T) (*Source, error) {
	t.Helper()
	folder := t.TempDir()
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return Read(t.Context(), folder, func(string) {})
}

func (f files) convert(t *testing.T) *Import {
	t.Helper()
	source, err := f.read(t)
	must(t, err)
	return source.Convert(redactor())
}

func TestComponentsKeepTheirIDsNamesAndOrder(t *testing.T) {
	got := savedPage(t).convert(t)
	want := []status.Component{
		{ID: "mail00000001", Label: "Почта"},
		{ID: "pay000000001", Label: "支付 API", Group: "Asia: APIs", Description: "Cards & wallets"},
		{ID: "search000001", Label: "搜索 API", Group: "Asia: APIs"},
		{ID: "fax000000001", Label: "Fax"},
		{ID: "telex0000001", Label: "Telex"},
	}
	if config := got.Config; !slices.Equal(config.Components, want) || config.Title != "Acme" || config.Zone != "Europe/Berlin" ||
		!slices.Equal(config.Groups, []status.Group{{ID: "asia00000001", Label: "Asia: APIs"}}) {
		t.Errorf("got %+v", config)
	}
	if notes := strings.Join(got.Notes, "\n"); len(got.Notes) != 3 ||
		!strings.Contains(notes, `"支付 API" was marked partial_outage`) || !strings.Contains(notes, `"Fax" is named only in incidents`) {
		t.Errorf("got the notes %q", got.Notes)
	}
}

func TestIncidentsAreTakenOnceAtTheirNewest(t *testing.T) {
	saved := savedPage(t)
	for _, arranged := range []files{saved, {"a.json": saved["summary.json"], "b.json": saved["incidents.json"], "c.json": saved["summary.json"]}} {
		var got []string
		for _, found := range arranged.convert(t).Incidents {
			got = append(got, fmt.Sprintf("%s %s %s %s %v %d", found.ID, found.Kind, found.Status,
				found.StartedAt.Format(time.RFC3339Nano), found.Components, len(found.Updates)))
		}
		want := []string{
			"old000000001 incident postmortem 2019-05-01T08:00:00Z [fax000000001] 2",
			"slow00000001 incident resolved 2020-03-01T09:00:00.25Z [pay000000001] 2",
			"plan00000001 maintenance scheduled 2099-01-01T01:00:00Z [pay000000001 search000001] 1",
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUpdatesAreSortedRedactedAndCounted(t *testing.T) {
	got := savedPage(t).convert(t)
	updates := got.Incidents[0].Updates
	if updates[0].Status != incident.Postmortem || !updates[1].At.Equal(got.Incidents[0].StartedAt) ||
		!slices.Equal(updates[1].Shifts, []incident.Shift{{Component: "telex0000001", From: "operational", To: "major_outage"}}) {
		t.Errorf("got %+v", updates)
	}
	if body := updates[0].Message.String(); strings.Contains(body, "10.4.5.6") || !strings.Contains(body, "ran out of paper") || got.Redacted != 2 || got.Masked != 1 {
		t.Errorf("redaction changed %d texts, and left %q", got.Redacted, body)
	}
}

func TestABodyInHTMLReadsBackAsText(t *testing.T) {
	situation := situationOf(shopCatalog(), status.Facts{}, savedPage(t).convert(t).Incidents...)
	const want = "- All were sent.\n- See the log (https://acme.example/log)."
	if got := render[document](t, "incidents.json", situation).Incidents[0].Updates[1].Body; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestComponentsWithoutUsableIDs(t *testing.T) {
	saved := files{"components.json": `{"page": {}, "components": [
		{"name": "支付 API"}, {"name": "搜索 API"}, {"name": "Почта"}, {"id": "A/1", "name": "One"}, {"id": "a/1", "name": "One"}]}`}
	got := saved.convert(t)
	_, err := got.Config.Encode()
	must(t, err)
	if components := got.Config.Components; len(components) != 5 || components[2].Label != "Почта" || !reflect.DeepEqual(got, saved.convert(t)) {
		t.Errorf("got %+v", components)
	}
}

func TestAGroupIsFoundInIncidentsAlone(t *testing.T) {
	got := files{"incidents.json": savedPage(t)["incidents.json"]}.convert(t).Config
	if !slices.Equal(got.Groups, []status.Group{{ID: "asia00000001", Label: "Asia: APIs"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestGroupsThatThePortalCannotHold(t *testing.T) {
	got := files{"components.json": `{"page": {"time_zone": "Mars/Olympus"}, "components": [
		{"id": "g1", "name": "EU", "group": true, "components": ["a"]}, {"id": "a"}, {"id": "g2", "name": "EU", "group": true},
		{"id": "b", "group_id": "g2"}, {"id": "g3", "name": "Empty", "group": true}, {"id": "c", "group_id": "unknown"}]}`}.convert(t)
	_, err := got.Config.Encode()
	must(t, err)
	want := []status.Component{{ID: "a", Label: "a", Group: "EU"}, {ID: "b", Label: "b", Group: "EU"}, {ID: "c", Label: "c"}}
	if !slices.Equal(got.Config.Components, want) || len(got.Notes) != 4 {
		t.Errorf("got %+v, with the notes %q", got.Config.Components, got.Notes)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	saved := savedPage(t)
	want, summary := saved.convert(t), saved["summary.json"]
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(summary)
	must(t, err)
	for name, variant := range map[string]files{
		"a byte-order mark and CRLF": {"SUMMARY.JSON": "\ufeff" + strings.ReplaceAll(summary, "\n", "\r\n")},
		"UTF-16 as text":             {"summary.json.txt": utf16},
		"a folder within":            {"api/v2/summary": summary},
		"strays":                     {"s.json": summary, ".DS_Store": "\x00\x01", "._s.json": "\x00", "notes.txt": "{to do}", ".git/x.json": "["},
	} {
		variant["incidents (1).json"] = saved["incidents.json"]
		if got := variant.convert(t); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestABadFileIsNamedWithItsCause(t *testing.T) {
	saved := savedPage(t)
	good := saved["incidents.json"]
	change := func(old, to string) string { return strings.Replace(good, old, to, 1) }
	for _, test := range []struct{ content, want string }{
		{good[:len(good)/2], "is cut off"},
		{"", "is empty"},
		{"<!doctype html>", "is a web page"},
		{`{"name": "left-pad"}`, "is not an answer of Statuspage's API"},
		{`{"page": 2, "incidents": []}`, "is not an answer of Statuspage's API"},
		{`[1]`, "is not an answer of Statuspage's API"},
		{change("Fax", "Fa\xe7"), "is not text in UTF-8"},
		{change(`"incidents":`, `"incidents"`), "is not valid JSON: line 3"},
		{change(`"resolved"`, `"fixed"`), `has the incident "slow00000001", with the unknown status "fixed"; it must be one of`},
		{change(`"investigating"`, `"scheduled"`), `has the incident "slow00000001", with the update "slowupdate01", with the unknown status`},
		{change(`"minor"`, `"dire"`), `has the incident "slow00000001", with the unknown impact "dire"`},
		{change(`"slow00000001"`, `"../x"`), `has the incident "../x", with an id that is not`},
		{change("slowupdate02", "slowupdate01"), `has the incident "slow00000001", with the update "slowupdate01" twice`},
		{change("2020-03-01T10:00:00.250+01:00", "01/03/2020"), `has "01/03/2020" in incidents.started_at, which must be a time`},
		{change(`"Slow payments"`, "7"), "has the wrong type of value in incidents.name: number"},
		{change("acme00000001", "other"), `is of another page, "Acme", than`},
		{`{"page": {}, "incidents": [{"id": "a", "name": "A", "status": "resolved"}]}`, `has the incident "a", with neither started_at nor created_at`},
		{`{"page": {}, "components": [{"id": "a", "status": "on_fire"}]}`, `has the component "a", with the unknown status "on_fire"`},
	} {
		if _, err := (files{"a.json": saved["summary.json"], "bad.json": test.content}).read(t); err == nil || !strings.Contains(err.Error(), "bad.json "+test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
	if _, err := (files{"notes.txt": "hello"}).read(t); err == nil || !strings.Contains(err.Error(), "found no components") {
		t.Errorf("a folder without answers: %v", err)
	}
}

// livePage serves the saved page below /acme to those who have its key, with broken in place of its incidents if not nil.
func livePage(t *testing.T, broken http.HandlerFunc) string {
	t.Helper()
	saved := savedPage(t)
	saved["components.json"], saved["scheduled-maintenances.json"] = saved["summary.json"], saved["summary.json"]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		name := strings.TrimPrefix(request.URL.Path, "/acme/api/v2/")
		switch {
		case saved[name] == "" || request.FormValue("api_key") != "sesame":
			http.NotFound(w, request)
		case name == "incidents.json" && broken != nil:
			broken(w, request)
		default:
			fmt.Fprint(w, saved[name])
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/acme"
}

func TestAPageByItsURL(t *testing.T) {
	address, want := livePage(t, nil), savedPage(t).convert(t)
	for _, path := range []string{"", "/", "/api/v2", "/api/v2/", "/api/v2/incidents/unresolved.json"} {
		source, err := Read(t.Context(), address+path+"?api_key=sesame", func(line string) {
			if strings.Contains(line, "sesame") {
				t.Errorf("the key shows in %q", line)
			}
		})
		must(t, err)
		if got := source.Convert(redactor()); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", path, got)
		}
	}
}

func TestAnEndpointThatFailsFailsTheImport(t *testing.T) {
	for want, broken := range map[string]http.HandlerFunc{
		"answered 503 Service Unavailable":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"gave the answer of another endpoint": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"page": {}, "status": {}}`) },
		"cannot be reached":                   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"is larger than 32 MiB": func(w http.ResponseWriter, _ *http.Request) {
			spaces := strings.Repeat(" ", 1<<16)
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, spaces)
			}
		},
	} {
		_, err := Read(t.Context(), livePage(t, broken)+"?api_key=sesame", func(string) {})
		if err == nil || !strings.Contains(err.Error(), "/acme/api/v2/incidents.json "+want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
