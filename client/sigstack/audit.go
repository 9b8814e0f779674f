package sigstack

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/sigobserve"
)

// maxErrorRunes keeps an error that quotes its input from filling the log.
const maxErrorRunes = 500

// An AuditLog is a [sigobserve.Observer] that logs each event as one
// "sig-audit" line, which is the message of the record.
type AuditLog struct {
	vocabularies

	logger   *slog.Logger
	redactor *redact.Redactor
}

// NewAuditLog returns a log whose records name the source in the attribute
// "logger". Errors lose what looks secret, and also what is known to be.
func NewAuditLog(logger *slog.Logger, source Source, known redact.Known) *AuditLog {
	return &AuditLog{
		vocabularies: newVocabularies(),
		logger:       logger.With("logger", source.name()),
		redactor:     redact.New(known),
	}
}

// Observe logs an escalation at info, a success at debug and the rest at warn.
// It formats nothing for a level that is off.
func (a *AuditLog) Observe(e sigobserve.Event) {
	level := slog.LevelWarn
	switch {
	case e.Op == sigobserve.OpEscalation:
		level = slog.LevelInfo
	case e.Outcome == sigobserve.OutcomeOK:
		level = slog.LevelDebug
	}
	if ctx := context.Background(); a.logger.Enabled(ctx, level) {
		a.logger.LogAttrs(ctx, level, a.line(e))
	}
}

func (a *AuditLog) line(e sigobserve.Event) string {
	line := append(make([]byte, 0, 256), "sig-audit"...)
	field := func(key, value string) {
		line = append(append(line, ' '), key...)
		line = append(append(line, '='), value...)
	}

	field("op", a.ops.word(e.Op))
	field("principal", principalWord(e.Principal))
	field("role", a.roles.word(e.Role))
	field("outcome", a.outcomes.word(e.Outcome))
	if e.Path != "" {
		field("path", a.paths.word(e.Path))
	}
	if e.Cache != "" {
		field("cache", a.caches.word(e.Cache))
	}
	if e.Level != "" {
		field("level", a.levels.word(e.Level))
	}
	if e.Reason != "" {
		field("reason", a.reasons.word(e.Reason))
	}
	if ran := e.Op != sigobserve.OpEscalation && e.Outcome != sigobserve.OutcomeThrottled; ran || e.Duration > 0 {
		field("duration_ms", strconv.FormatFloat(float64(e.Duration)/float64(time.Millisecond), 'f', 3, 64))
	}
	if e.Err != nil {
		field("err", "["+a.errorText(e.Err)+"]")
	}
	return string(line)
}

// principalWord withholds anything but a hash, since it may be an identity passed by mistake.
func principalWord(principal string) string {
	switch {
	case principal == "":
		return "none"
	case len(principal) > 2*sha256.Size, strings.TrimLeft(principal, "0123456789abcdefABCDEF") != "":
		return "malformed"
	}
	return principal
}

// errorText returns err redacted, on one line, and with no "=" that could pass for a field.
// Redaction comes first because it goes by those very line breaks and signs.
func (a *AuditLog) errorText(err error) string {
	text := a.redactor.Redact(err.Error()).Shorten(maxErrorRunes).String()
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "=", ":")
}
