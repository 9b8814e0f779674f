//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// fill gives an empty installation its past.
func (in *installation) fill(ctx context.Context) (err error) {
	fmt.Fprintf(in.log, "Seeding the %s installation\n", in.name)
	// The import also creates the database, with the schema of the binary that is measured.
	if _, err := output(in.command(ctx, "import", "statuspage", "incidents.json")); err != nil {
		return err
	}
	db, err := store.OpenSQLite(in.path("data/portal.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	if err := in.playYear(ctx, db); err != nil {
		return err
	}
	return in.addSubscribers(ctx, db)
}

// playYear makes a year's changes through the service, on a clock of its own, and announces some maintenance.
func (in *installation) playYear(ctx context.Context, db *store.Store) error {
	cfg, err := config.Load(in.path("portal.yaml"), func(string) (string, bool) { return "", false })
	if err != nil {
		return err
	}
	keys, err := vault.New(secretKey)
	if err != nil {
		return err
	}
	now, redactor := time.Now(), redact.New(redact.Known{})
	clock := now.Add(-year)
	past := service.New(service.Options{
		Store: db, Vault: keys, Setup: service.Setup{Catalog: cfg.Catalog, Zone: time.UTC}, Logger: slog.New(slog.DiscardHandler),
		Redactor: func([]string) *redact.Redactor { return redactor },
		Publish:  func(*status.Situation, uptime.Ledger) {},
		Now:      func() time.Time { return clock },
	})
	err = past.Start(ctx)
	submit := func(at time.Time, request service.Request) {
		if clock = at; err == nil {
			_, err = past.Submit(ctx, access.Caller{Actor: access.Host()}, request)
		}
	}

	g := in.generator()
	for at := clock; at.Before(now.Add(-day)); at = at.Add(day / time.Duration(in.troublesADay)) {
		component := componentID(g.IntN(in.components))
		submit(at, service.Degrade{ComponentID: component, Reason: g.sentence(), Impact: g.pick("degraded_performance", "partial_outage", "major_outage")})
		submit(at.Add(time.Duration(5+g.IntN(120))*time.Minute), service.ClearDegradation{ComponentID: component})
	}
	for month := 1; month <= 3; month++ {
		start := now.AddDate(0, month, 0)
		submit(now, service.SetMaintenance{
			Reason:           g.subject() + " move to new servers.",
			ScheduledStartAt: new(start.Format(time.RFC3339)), EstimatedEndAt: new(start.Add(time.Hour).Format(time.RFC3339)),
		})
	}
	past.MarkAlive(ctx)
	return err
}

// addSubscribers stores rows of the real size that no mail could be sent to.
// Confirming each by mail would take many minutes.
func (in *installation) addSubscribers(ctx context.Context, db *store.Store) error {
	const batch = 2000
	g := in.generator()
	for left := in.subscribers; left > 0; left -= batch {
		err := db.Update(ctx, func(tx *store.Tx) (err error) {
			for i := 0; i < min(left, batch) && err == nil; i++ {
				subscriber := store.Subscriber{AddressHash: g.hex(32), TokenHash: g.hex(32), Sealed: []byte(g.hex(50) + g.hex(50)), ConfirmedAt: time.Now().UTC()}
				if err = tx.AddSubscriber(&subscriber); err == nil && g.IntN(5) == 0 {
					err = tx.ChooseComponents(subscriber.ID, []string{componentID(g.IntN(in.components))})
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
