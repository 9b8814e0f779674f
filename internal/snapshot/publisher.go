package snapshot

import (
	"log/slog"
	"sync/atomic"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/hub"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/views"
)

// A Publisher holds the current snapshot, and tells the sockets of each new one.
type Publisher struct {
	site    atomic.Pointer[views.Site]
	hub     *hub.Hub
	logger  *slog.Logger
	current atomic.Pointer[Snapshot]

	// These are Publish's alone. previous is the state before the last change.
	previous   status.State
	components plainjson.Object[status.ComponentView]
	press      *press
}

// NewPublisher returns a Publisher that has no snapshot yet.
func NewPublisher(site *views.Site, sockets *hub.Hub, logger *slog.Logger) *Publisher {
	p := &Publisher{hub: sockets, logger: logger}
	p.SetSite(site)
	return p
}

// SetSite changes how the page presents itself, from the next situation on.
func (p *Publisher) SetSite(site *views.Site) { p.site.Store(site) }

// Current returns the snapshot to serve; nil while there is no status.
func (p *Publisher) Current() *Snapshot { return p.current.Load() }

// Publish serves a situation from now on. Calls must not overlap.
func (p *Publisher) Publish(situation *status.Situation, past uptime.Ledger) {
	if err := p.publish(situation, past); err != nil {
		p.logger.Error("cannot publish the status", "error", err)
	}
}

func (p *Publisher) publish(situation *status.Situation, past uptime.Ledger) error {
	last := p.Current()
	components, err := p.components.Marshal(situation.Public.Components)
	if err != nil {
		return err
	}
	next, err := build(p.site.Load(), situation, components, last)
	if err != nil {
		return err
	}
	if p.press == nil || p.press.catalog != situation.Catalog {
		p.press = &press{catalog: situation.Catalog}
	}
	next.page = p.press.renew(next.page, next.site, situation, past)
	// The swap comes first, as a page that hears of the change fetches it.
	p.current.Store(next)

	view := situation.Public
	send := p.hub.Broadcast
	switch {
	case last == nil:
		p.previous = view.State
	case next.showsSameAs(last):
		send = p.hub.Refresh
	default:
		p.previous = last.Situation.Public.State
	}

	greeting, err := next.update(view.State)
	if err != nil {
		return err
	}
	update := greeting
	if p.previous != view.State {
		if update, err = next.update(p.previous); err != nil {
			return err
		}
	}
	return send(update, greeting)
}
