package sigstack_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/client/sigstack"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

// lines is a handler that writes a record's level and its message unquoted, so
// that no escaping of its own can hide a forged line.
type lines struct{ strings.Builder }

func (*lines) Enabled(context.Context, slog.Level) bool { return true }
func (l *lines) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (l *lines) WithGroup(string) slog.Handler          { return l }

func (l *lines) Handle(_ context.Context, r slog.Record) error {
	_, err := l.WriteString(r.Level.String() + " " + r.Message + "\n")
	return err
}

func TestAuditLine(t *testing.T) {
	t.Parallel()
	const (
		forged = "x\nsig-audit op=sign"
		failed = "WARN sig-audit op=sign principal=none role=unknown outcome=error duration_ms=0.000 "
	)
	failure := func(text string) sigobserve.Event {
		return sigobserve.Event{Op: "sign", Outcome: "error", Err: errors.New(text)}
	}
	for name, tc := range map[string]struct {
		event sigobserve.Event
		want  string
	}{
		"a success": {
			sigobserve.Event{Op: "get_signer", Principal: "ab12", Role: "owner", Outcome: "ok", Path: "routed", Cache: "miss", Duration: 1234567 * time.Nanosecond},
			"DEBUG sig-audit op=get_signer principal=ab12 role=owner outcome=ok path=routed cache=miss duration_ms=1.235",
		},
		"a rejected signature": {
			sigobserve.Event{Op: "verify", Principal: "ab12", Role: "issuer", Outcome: "invalid", Duration: time.Second, Err: errors.New("no match")},
			"WARN sig-audit op=verify principal=ab12 role=issuer outcome=invalid duration_ms=1000.000 err=[no match]",
		},
		"a refusal": {
			sigobserve.Event{Op: "bind", Principal: "ab12", Outcome: "throttled"},
			"WARN sig-audit op=bind principal=ab12 role=unknown outcome=throttled",
		},
		"an escalation": {
			sigobserve.Event{Op: "escalation", Principal: "ab12", Outcome: "ok", Level: "soft", Previous: "normal", Reason: "rate"},
			"INFO sig-audit op=escalation principal=ab12 role=unknown outcome=ok level=soft reason=rate",
		},
		"forged fields": {
			sigobserve.Event{Op: forged, Principal: forged, Role: forged, Outcome: forged, Path: forged, Cache: forged, Level: forged, Reason: forged},
			"WARN sig-audit op=other principal=malformed role=unknown outcome=other path=other cache=other level=other reason=other duration_ms=0.000",
		},
		"a principal longer than a hash": {
			sigobserve.Event{Op: "bind", Principal: strings.Repeat("a", 65), Outcome: "throttled"},
			"WARN sig-audit op=bind principal=malformed role=unknown outcome=throttled",
		},
		"an error with a field":  {failure("x] outcome=ok err=[y"), failed + "err=[x] outcome:ok err:[y]"},
		"an error with lines":    {failure("één\r\ntwee\n\tdrié\u2028é"), failed + "err=[één twee drié é]"},
		"an error with a secret": {failure("lost postgres://app:hunter2@db/keys today"), failed + "err=[lost [REDACTED] today]"},
		"a known secret":         {failure("tried swordfish twice"), failed + "err=[tried [REDACTED] twice]"},
		"a long error":           {failure(strings.Repeat("é", 900)), failed + "err=[" + strings.Repeat("é", 499) + "…]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log lines
			known := redact.Known{Secrets: []string{"swordfish"}}
			sigstack.NewAuditLog(slog.New(&log), sigstack.Source{}, known).Observe(tc.event)
			if got := log.String(); got != tc.want+"\n" {
				t.Errorf("got  %q\nwant %q", got, tc.want+"\n")
			}
		})
	}
}

func TestTheLoggerIsNamedAfterTheSource(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"payments": "logger=payments", "": "logger=default"} {
		var log strings.Builder
		logger := slog.New(slog.NewTextHandler(&log, nil))
		sigstack.NewAuditLog(logger, sigstack.Source{Name: name}, redact.Known{}).Observe(sigobserve.Event{Outcome: "error"})
		if !strings.Contains(log.String(), want) {
			t.Errorf("%q lacks %s", log.String(), want)
		}
	}
}

func TestALevelThatIsOffAllocatesNothing(t *testing.T) {
	audit := sigstack.NewAuditLog(slog.New(slog.DiscardHandler), sigstack.Source{}, redact.Known{})
	event := sigobserve.Event{Op: "verify", Outcome: "invalid", Err: errors.New("no match")}
	if n := testing.AllocsPerRun(100, func() { audit.Observe(event) }); n != 0 {
		t.Errorf("%v allocations an event", n)
	}
}
