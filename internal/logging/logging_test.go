package logging_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/logging"
)

func TestErrorsAreRedacted(t *testing.T) {
	secret := rand.Text()
	leak := errors.New("refused " + secret + " today")
	coded := &fault.Error{Code: fault.Unavailable, Message: "Try again.", Cause: leak}
	tests := map[string]func(*slog.Logger){
		"attribute":     func(log *slog.Logger) { log.Error("failed", "reason", leak) },
		"in a group":    func(log *slog.Logger) { log.Error("failed", slog.Group("probe", "error", leak)) },
		"given to With": func(log *slog.Logger) { log.With("error", leak).Error("failed") },
		"cause":         func(log *slog.Logger) { log.Error("failed", "error", fmt.Errorf("save: %w", coded)) },
	}
	for name, write := range tests {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			write(logging.New(&out, slog.LevelInfo, func() *redact.Redactor {
				return redact.New(redact.Known{Secrets: []string{secret}})
			}))
			if line := out.String(); strings.Contains(line, secret) || !strings.Contains(line, "refused [REDACTED] today") {
				t.Errorf("logged %s", line)
			}
		})
	}
}

func TestTheRedactorMayChange(t *testing.T) {
	var out strings.Builder
	current := redact.New(redact.Known{})
	log := logging.New(&out, slog.LevelInfo, func() *redact.Redactor { return current })

	current = redact.New(redact.Known{Secrets: []string{"marmalade sandwich"}})
	log.Warn("failed", "error", errors.New("no marmalade sandwich"))
	if line := out.String(); !strings.Contains(line, "no [REDACTED]") {
		t.Errorf("logged %s", line)
	}
}

func TestOtherAttributesAndTheLevel(t *testing.T) {
	var out strings.Builder
	log := logging.New(&out, slog.LevelInfo, func() *redact.Redactor { return redact.New(redact.Known{}) })
	log.Debug("hidden")
	log.Info("listening", "url", "http://localhost:8080")
	if lines := out.String(); strings.Contains(lines, "hidden") || !strings.Contains(lines, "url=http://localhost:8080") {
		t.Errorf("logged %s", lines)
	}
}
