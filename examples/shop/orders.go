package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"log"
	"net/http"
	"time"

	"github.com/riverqueue/river"
)

// settleAfter leaves time to pause payments and watch an order wait.
const settleAfter = 5 * time.Second

type order struct {
	ID      int64 `json:"id"`
	Settled bool  `json:"settled"`
}

// orders is the shop's API. It knows nothing of pauses: a refused write never reaches it.
type orders struct {
	db   *sql.DB
	jobs *river.Client[*sql.Tx]
}

func (o *orders) place(w http.ResponseWriter, request *http.Request) {
	placed, err := o.insert(request.Context())
	respond(w, placed, err)
}

func (o *orders) list(w http.ResponseWriter, request *http.Request) {
	newest, err := o.newest(request.Context())
	respond(w, newest, err)
}

// insert stores an order and its job together, or neither.
func (o *orders) insert(ctx context.Context) (placed order, err error) {
	tx, err := o.db.BeginTx(ctx, nil)
	if err != nil {
		return order{}, err
	}
	defer func() { _ = tx.Rollback() }()
	if err := tx.QueryRowContext(ctx, "INSERT INTO orders DEFAULT VALUES RETURNING id").Scan(&placed.ID); err != nil {
		return order{}, err
	}
	later := &river.InsertOpts{ScheduledAt: time.Now().Add(settleAfter)}
	if _, err := o.jobs.InsertTx(ctx, tx, settleArgs{OrderID: placed.ID}, later); err != nil {
		return order{}, err
	}
	return placed, tx.Commit()
}

func (o *orders) newest(ctx context.Context) ([]order, error) {
	rows, err := o.db.QueryContext(ctx, "SELECT id, settled FROM orders ORDER BY id DESC LIMIT 5")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	newest := []order{}
	for rows.Next() {
		var next order
		if err := rows.Scan(&next.ID, &next.Settled); err != nil {
			return nil, err
		}
		newest = append(newest, next)
	}
	return newest, rows.Err()
}

func respond(w http.ResponseWriter, value any, err error) {
	if err != nil {
		log.Print("shop: ", err)
		http.Error(w, "Something went wrong.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // It fails only if the customer has left.
}
