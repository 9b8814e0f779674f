package jobs

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"
)

// A quietHandler passes on a few of River's warnings a minute, and none during
// an outage, which the service has already reported.
type quietHandler struct {
	slog.Handler

	isAway func() bool
	limit  *rate.Limiter
}

func newQuietHandler(handler slog.Handler, isAway func() bool) quietHandler {
	return quietHandler{handler, isAway, rate.NewLimiter(rate.Every(time.Minute), 3)}
}

func (h quietHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && ctx.Err() == nil && !h.isAway() && h.Handler.Enabled(ctx, level)
}

func (h quietHandler) Handle(ctx context.Context, record slog.Record) error {
	if !h.limit.Allow() {
		return nil
	}
	// Nothing is lost when River stumbles: it tries again.
	record.Level = slog.LevelWarn
	return h.Handler.Handle(ctx, record)
}

func (h quietHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.Handler = h.Handler.WithAttrs(attrs)
	return h
}

func (h quietHandler) WithGroup(name string) slog.Handler {
	h.Handler = h.Handler.WithGroup(name)
	return h
}
