// Package gatetest holds one table of request-gate cases, so that every layer
// that applies the gate is held to the same answers.
//
// To run it, serve [Catalog], make a [Situation]'s changes as one ADMIN, and
// judge each of its cases without letting the clock move.
package gatetest

import (
	"fmt"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/status"
)

// A Situation is a set of locks, and what the gate answers under them.
type Situation struct {
	Name string
	// Changes lead from an empty database to State.
	Changes []status.Change
	State   status.State
	Cases   []Case
}

// A Case is a request and its answer. Some paths are not valid URLs, as a
// proxy forwards whatever it was sent.
type Case struct {
	Request status.Request
	Want    Answer
}

// An Answer is what the gate says of a request.
type Answer struct {
	status.Verdict

	// Scope and RetryAfterSeconds are those of a refusal.
	Scope             string
	RetryAfterSeconds int
	// Invalid reports an error in place of a verdict.
	Invalid bool
}

// Catalog returns the built-in catalog with paths and exempt paths added.
func Catalog() *status.Catalog {
	paths := map[string][]string{
		"trading":     {"/orders", "/legacy/buy.php", "/Börse", "/checkout/trade"},
		"payments":    {"/checkout"},
		"withdrawals": {"/accounts/*/withdraw"},
	}
	catalog := status.BuiltinCatalog()
	catalog.ExemptPaths = []string{"/auth/login", "/hooks/*/events", "/orders/cancel", "/rpc/orders.list"}
	for i, scope := range catalog.Scopes {
		catalog.Scopes[i].Paths = paths[scope.ID]
	}
	return catalog
}

// View makes the situation's changes at now, and returns what the public then sees.
func (s Situation) View(now time.Time) (*status.PublicView, error) {
	catalog := Catalog()
	var facts status.Facts
	for _, change := range s.Changes {
		outcome, err := status.Apply(catalog, facts, change, access.Host(), now)
		if err != nil {
			return nil, fmt.Errorf("situation %q: %w", s.Name, err)
		}
		facts = outcome.Facts
	}
	return status.Resolve(catalog, facts, now), nil
}

// Name describes the request, for the name of a subtest.
func (c Case) Name() string {
	name := c.Request.Method + " " + c.Request.Path
	if c.Request.Scope != "" {
		name += " in " + c.Request.Scope
	}
	if c.Request.Admin {
		name += " as ADMIN"
	}
	return name
}
