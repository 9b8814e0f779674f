//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

const (
	day  = 24 * time.Hour
	year = 365 * day
)

// A size says how much an installation holds, and how much its commands are given.
type size struct {
	name                                       string
	components, probes, incidents, subscribers int
	// troublesADay is how many degradations come and go on each day of the last year.
	troublesADay     int
	logBytes, events int
}

func sizes() []size {
	return []size{
		{name: "small", components: 10, probes: 5, incidents: 100, subscribers: 100, troublesADay: 1, logBytes: 100_000, events: 10_000},
		{name: "large", components: 500, probes: 1000, incidents: 10_000, subscribers: 100_000, troublesADay: 3, logBytes: 10_000_000, events: 500_000},
	}
}

// A generator makes the same inputs from the same seed.
type generator struct {
	size
	*rand.Rand
}

func newGenerator(s size, seed uint64) generator {
	return generator{s, rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // The inputs must repeat.
}

type object = map[string]any

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) hex(digits int) string {
	return fmt.Sprintf("%016x%016x%016x%016x", g.Uint64(), g.Uint64(), g.Uint64(), g.Uint64())[:digits]
}

func componentID(i int) string { return fmt.Sprint("service-", i) }

func incidentID(i int) string { return fmt.Sprintf("past%08d", i) }

func (g generator) subject() string {
	return g.pick("Card", "Search", "Sign-in", "Report", "Upload", "Invoice", "Video", "Message") + " " +
		g.pick("requests", "jobs", "pages", "callbacks", "exports", "queues")
}

func (g generator) sentence() string {
	return fmt.Sprintf("%s in %s %s for about %d%% of customers. %s.", g.subject(),
		g.pick("Europe", "North America", "Asia", "two regions"), g.pick("are slow", "time out", "fail now and then", "arrive late"), 1+g.IntN(60),
		g.pick("We are looking into it", "A fix is rolling out", "It is safe to retry", "Our provider is working on it"))
}

// config has a rate limit that counts every request and refuses none. JSON is YAML too.
func (g generator) config(probed string) object {
	components, dependencies := make([]object, g.components), make([]object, g.probes)
	for i := range components {
		components[i] = object{"id": componentID(i), "label": fmt.Sprint(g.subject(), " ", i), "group": fmt.Sprint("Region ", 1+i/25)}
	}
	// So that each write also changes a component, its uptime and its row on the page.
	components[len(components)/2]["scope"] = pausedScope
	for i := range dependencies {
		dependencies[i] = object{"id": fmt.Sprint("probe-", i), "component": componentID(i % g.components), "target": fmt.Sprintf("http://%s/%d", probed, i)}
	}
	return object{
		"scopes": []object{
			{"id": "checkout", "paths": []string{"/v1/charges", "/accounts/*/orders"}},
			{"id": pausedScope, "impact": "low", "paths": []string{"/v1/exports"}},
		},
		"components": components, "dependencies": dependencies,
		// No row sends mail, but the pages differ if the portal can.
		"email":     object{"url": "smtp://" + probed, "from": "status@example.test"},
		"rateLimit": object{"rate": 1_000_000_000, "burst": 1_000_000_000, "sockets": 1_000_000_000},
	}
}

// statuspage is a saved answer of Statuspage's, with incidents over five years.
func (g generator) statuspage(now time.Time) object {
	incidents := make([]object, g.incidents)
	for i := range incidents {
		start := now.Add(-day - 5*year/time.Duration(g.incidents)*time.Duration(i))
		component := componentID(g.IntN(g.components))
		at, updates := start, []object{}
		for step, stage := range []string{"investigating", "identified", "monitoring", "resolved"} {
			at = at.Add(time.Duration(step*(1+g.IntN(30))) * time.Minute)
			updates = append(updates, object{"id": g.hex(12), "status": stage, "body": g.sentence(), "created_at": at})
		}
		incidents[i] = object{
			"id": incidentID(i), "name": g.subject() + " are disturbed", "status": "resolved", "impact": g.pick("minor", "minor", "major", "critical"),
			"created_at": start, "resolved_at": at, "incident_updates": updates, "components": []object{{"id": component, "name": component}},
		}
	}
	return object{"page": object{"id": "example00001", "name": "Example", "time_zone": "UTC"}, "incidents": incidents}
}

// pastedLog has a secret in every other line.
func (g generator) pastedLog() []byte {
	var log strings.Builder
	for log.Len() < g.logBytes {
		fmt.Fprintf(&log, "level=info msg=%q took=%dms\n", g.sentence(), g.IntN(900))
		fmt.Fprintf(&log, "level=error %s%s\n", g.pick("token=", "password: ", "Authorization: Bearer ", "dsn=postgres://app@db.internal/"), g.hex(32))
	}
	return []byte(log.String())
}

// recordedEvents come a millisecond apart, from principals of whom one in fifty forges.
func (g generator) recordedEvents(start time.Time) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for i := range g.events {
		who := g.IntN(g.events / 50)
		event := sigreport.Event{
			Op: sigobserve.OpVerify, Principal: sigobserve.Principal(fmt.Append(nil, who)), Outcome: sigobserve.OutcomeOK,
			Metered: true, Time: start.Add(time.Duration(i) * time.Millisecond),
		}
		if who%50 == 0 {
			event.Outcome = sigobserve.OutcomeInvalid
		}
		if err := encoder.Encode(event); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}
