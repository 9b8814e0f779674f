package sigreport_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

const good = `{"op":"verify","principal":"ab","outcome":"ok"}`

func noon() time.Time { return time.Date(2026, 1, 2, 12, 0, 0, 123456789, time.UTC) }

func typical(i int) sigreport.Event {
	return sigreport.From(sigobserve.Event{
		Op: sigobserve.OpOwnerVerifier, Principal: sigobserve.Principal(fmt.Append(nil, i)), Role: sigobserve.RoleOwner,
		Outcome: sigobserve.OutcomeOK, Duration: 51234, Metered: true,
	}, noon())
}

func batchOf(tb testing.TB, n int) (sigreport.Batch, []byte) {
	tb.Helper()
	batch := sigreport.Batch{Source: "payments"}
	for i := range n {
		batch.Events = append(batch.Events, typical(i))
	}
	data, err := json.Marshal(batch)
	if err != nil {
		tb.Fatal(err)
	}
	return batch, data
}

func TestFullBatchSurvivesTheJourney(t *testing.T) {
	want, data := batchOf(t, sigreport.MaxBatch)
	if got, err := sigreport.DecodeBatch(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("DecodeBatch gave %d events and %v, or other events than were sent", len(got.Events), err)
	}
}

func TestEventIsReadInEverySpellingOfJSON(t *testing.T) {
	got, err := sigreport.DecodeEvent([]byte(` { "\u006fp" : "sign", "principal": "ABc", "role": null, "outcome": "error",
		"durationMs": 1.5e1, "metered": false, "time": "2026-01-02 14:00:00.123456789+02:00", "err": "a \"é\"\n" }` + "\r\n"))
	got.Time = got.Time.UTC()
	want := sigreport.Event{Op: "sign", Principal: "abc", Outcome: "error", DurationMs: 15, Time: noon(), Err: "a \"é\"\n"}
	if err != nil || got != want {
		t.Errorf("DecodeEvent = %+v, %v; want %+v", got, err, want)
	}
}

func TestBadEventIsNamedAndNeverRepeated(t *testing.T) {
	for _, row := range []struct{ member, field, allowed string }{
		{`"op":"SECRET"`, ".op", "get_signer"},
		{`"op":7`, ".op", "a string"},
		{`"outcome":"SECRET"`, ".outcome", "ok, error, invalid, throttled"},
		{`"outcome":""`, ".outcome", "ok, error"},
		{`"role":"SECRET"`, ".role", "owner"},
		{`"path":"SECRET"`, ".path", "routed"},
		{`"cache":"SECRET"`, ".cache", "hit, miss"},
		{`"principal":"SECRET"`, ".principal", "hexadecimal"},
		{`"principal":"` + strings.Repeat("a", 65) + `"`, ".principal", "up to 64"},
		{`"durationMs":-1`, ".durationMs", "from 0"},
		{`"durationMs":1e999`, ".durationMs", "from 0"},
		{`"durationMs":"SECRET"`, ".durationMs", "a number"},
		{`"metered":"SECRET"`, ".metered", "true or false"},
		{`"time":"2026-01-02T12:00:00"`, ".time", "offset"},
		{`"time":1767355200`, ".time", "RFC 3339"},
		{`"err":{"SECRET":1}`, ".err", "a string"},
		{`"role":"owner","role":"SECRET"`, ".role", "only once"},
		{`"SECRET":1`, "", "only the fields op, principal"},
	} {
		bad := "{" + row.member
		for _, required := range []string{`"op":"verify"`, `"outcome":"ok"`} {
			if key, _, _ := strings.Cut(required, ":"); !strings.HasPrefix(row.member, key) {
				bad += "," + required
			}
		}
		bad += "}"
		_, err := sigreport.DecodeBatch([]byte(`{"events":[` + good + "," + bad + "]}"))
		got, ok := errors.AsType[*fault.Error](err)
		if !ok || got.Code != fault.Invalid || got.Field != "events[1]"+row.field ||
			!strings.Contains(got.Message, row.allowed) || strings.Contains(got.Error(), "SECRET") {
			t.Errorf("%s: %v", row.member, err)
		}
	}
}

func TestBadBatchIsRefused(t *testing.T) {
	_, tooMany := batchOf(t, sigreport.MaxBatch+1)
	for data, want := range map[string]fault.Code{
		`{"events":[]}`:                "",
		`{}`:                           fault.Invalid,
		`{"events":[],"events":[]}`:    fault.Invalid,
		`{"events":null}`:              fault.Invalid,
		`{"events":[null]}`:            fault.Invalid,
		`{"events":[],"source":1}`:     fault.Invalid,
		`{"events":[],"sources":"a"}`:  fault.Invalid,
		string(tooMany):                fault.Invalid,
		``:                             fault.Malformed,
		`[]`:                           fault.Malformed,
		`{"events":[`:                  fault.Malformed,
		`{"events":[{"op":"verif`:      fault.Malformed,
		`{"events":[]}{}`:              fault.Malformed,
		`{"events":[],}`:               fault.Malformed,
		`{"events":[],"source":"a\q"}`: fault.Malformed,
	} {
		if _, err := sigreport.DecodeBatch([]byte(data)); fault.CodeOf(err) != want {
			t.Errorf("%.40s: %v, want %s", data, err, want)
		}
	}
}

// FuzzDecodeEvent holds the scanner to encoding/json on all that it accepts, and all that it calls malformed.
func FuzzDecodeEvent(f *testing.F) {
	full, _ := json.Marshal(typical(0))
	f.Add(full)
	f.Add([]byte(`{"op":"sign","outcome":"error","err":"\ud83d\ude00 \\","durationMs":-0.0E+1,"time":null,"metered":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := sigreport.DecodeEvent(data)
		if err != nil {
			if fault.CodeOf(err) == fault.Internal {
				t.Fatalf("an error without a code: %v", err)
			}
			if fault.CodeOf(err) == fault.Malformed && json.Valid(data) {
				t.Fatalf("refused what is JSON: %v", err)
			}
			return
		}
		var want struct {
			sigreport.Event
			Time string `json:"time"`
		}
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatalf("accepted what is no JSON: %v", err)
		}
		want.Principal, got.Time = strings.ToLower(want.Principal), time.Time{}
		if got != want.Event {
			t.Fatalf("DecodeEvent = %+v, want %+v", got, want.Event)
		}
	})
}

func BenchmarkDecodeBatch(b *testing.B) {
	_, data := batchOf(b, sigreport.MaxBatch)
	for _, decoder := range []struct {
		name   string
		decode func() error
	}{
		{"sigreport", func() error { _, err := sigreport.DecodeBatch(data); return err }},
		{"encoding-json", func() error { return json.Unmarshal(data, new(sigreport.Batch)) }},
	} {
		b.Run(decoder.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := decoder.decode(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*sigreport.MaxBatch), "ns/event")
		})
	}
}
