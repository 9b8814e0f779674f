//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
	"github.com/statusportal/portal/internal/store"
)

// busySource throttles a principal at its first forgery.
const busySource = "payments"

// busyCopy adds what only the console shows: a delivery for each incident, and a source of signature events.
func (in *installation) busyCopy(ctx context.Context) (_ *installation, err error) {
	if err := in.prepare(ctx); err != nil {
		return nil, err
	}
	busy := *in
	if busy.folder, err = os.MkdirTemp(in.scratch, in.name); err != nil {
		return nil, err
	}
	config := in.generator().config(in.probed.Listener.Addr().String())
	config["escalation"] = object{busySource: object{"mode": "enforce", "minSamples": 1}}
	if err := errors.Join(writeJSON(busy.path("portal.yaml"), config), os.CopyFS(busy.path("data"), os.DirFS(in.path("data")))); err != nil {
		return nil, err
	}
	db, err := store.OpenSQLite(busy.path("data/portal.db"))
	if err != nil {
		return nil, err
	}
	return &busy, errors.Join(db.UpdateInBulk(ctx, in.generator().addDeliveries), db.Close())
}

// addDeliveries has one in twenty fail.
func (g generator) addDeliveries(tx *store.Tx) error {
	now := time.Now().UTC()
	for range g.incidents {
		notice := store.Notice{ID: g.hex(24), Event: "incident.updated", Title: g.subject() + " are disturbed", Content: "{}", CreatedAt: now}
		if _, err := tx.AddNotice(notice); err != nil {
			return err
		}
		channel := fmt.Sprint("channel-", g.IntN(5))
		delivery := store.Delivery{NoticeID: notice.ID, Destination: channel, Name: channel, State: store.DeliveryDone, Attempts: 1, QueuedAt: now, UpdatedAt: now}
		if g.IntN(20) == 0 {
			delivery.State = store.DeliveryFailed
		}
		if err := tx.AddDelivery(&delivery); err != nil {
			return err
		}
	}
	return nil
}

// reportForgers has a busy copy throttle as many principals as it has incidents, and gives it time to store them.
func (p *portal) reportForgers(ctx context.Context) error {
	const batch, toStore = 1000, 300 * time.Millisecond
	g := p.in.generator()
	events := make([]sigreport.Event, g.incidents)
	for i := range events {
		events[i] = sigreport.Event{Op: sigobserve.OpVerify, Principal: g.hex(64), Outcome: sigobserve.OutcomeInvalid}
	}
	for some := range slices.Chunk(events, batch) {
		body, err := json.Marshal(sigreport.Batch{Source: busySource, Events: some})
		if err != nil {
			return err
		}
		if _, err := p.ask(ctx, request{path: "/api/v1/signature-events", headers: p.bearer(), body: body, status: http.StatusAccepted}); err != nil {
			return err
		}
		time.Sleep(toStore)
	}
	return nil
}
