// Package logging makes the portal's logger, which redacts every error.
package logging

import (
	"errors"
	"io"
	"log/slog"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
)

// New returns a logger that writes lines of text to out. Each attribute that
// is an error passes the redactor, which is looked up every time because what
// is known to be secret changes while the portal runs.
//
// Messages and other attributes are written as they are, so log an error as an
// error and not as its text.
func New(out io.Writer, level slog.Leveler, redactor func() *redact.Redactor) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{
		Level: level,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Value.Kind() != slog.KindAny {
				return attr
			}
			if err, ok := attr.Value.Any().(error); ok {
				return slog.String(attr.Key, redactor().Redact(withCauses(err)).String())
			}
			return attr
		},
	}))
}

// withCauses adds what a [fault.Error] leaves out of its text for the sake of callers.
func withCauses(err error) string {
	if coded, ok := errors.AsType[*fault.Error](err); ok && coded.Cause != nil {
		return err.Error() + " (cause: " + withCauses(coded.Cause) + ")"
	}
	return err.Error()
}
