//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// consoleJobs name each row for its page's path, and run on a busy copy of the installation.
func (in *installation) consoleJobs() []job {
	const postgres = "postgres"
	onSQLite := func(ctx context.Context, rows []string) (map[string]figure, error) {
		busy, err := in.busyCopy(ctx)
		if err != nil {
			return nil, err
		}
		return busy.measureConsole(ctx, in.name, rows)
	}
	onPostgres := func(ctx context.Context, rows []string) (map[string]figure, error) {
		if postgresProgram("initdb") == "" {
			return map[string]figure{rows[0]: {note: "PostgreSQL is not installed"}}, nil
		}
		busy, err := in.busyCopy(ctx)
		if err != nil {
			return nil, err
		}
		url, stop, err := in.startPostgres(ctx)
		if err != nil {
			return nil, err
		}
		defer stop()
		if busy, err = busy.copyTo(ctx, url); err != nil {
			return nil, err
		}
		return busy.measureConsole(ctx, in.row(postgres), rows)
	}
	return []job{{in.consoleRows(in.name), onSQLite}, {in.consoleRows(in.row(postgres)), onPostgres}}
}

// consoleRows has every page, and of each list also one near its end.
func (in *installation) consoleRows(prefix string) []string {
	incident := "incidents/" + incidentID(0)
	rows := []string{prefix + "/console"}
	for _, page := range []string{
		"overview", "pause", "maintenance", "degradation", "calendar", "calendar/series",
		"dependencies", "dependencies/live", "dependencies?page=999", "replicas", "replicas/live",
		"history", "history?before=60", "audit", "audit?before=60",
		"incidents", "incidents?before=" + incidentID(in.incidents-60), "incidents/new",
		incident, incident + "/update", incident + "/resolve", incident + "/postmortem", incident + "/correct",
		"incident-templates", "incident-templates/edit", "alerts", "escalation", "escalation?principal=fff",
		"notices", "notices?before=60", "notices/failed", "notices/pending",
		"embed", "operators", "tokens", "account", "sign-in",
	} {
		rows = append(rows, prefix+"/console/"+page)
	}
	return rows
}

func (in *installation) measureConsole(ctx context.Context, prefix string, rows []string) (map[string]figure, error) {
	p, err := in.launch(ctx, prefix+"/console")
	if err != nil {
		return nil, err
	}
	defer p.stop()
	if err := p.signIn(ctx); err != nil {
		return nil, err
	}
	if err := p.reportForgers(ctx); err != nil {
		return nil, err
	}
	p.profile.restart(p.server)

	figures := make(map[string]figure)
	for _, row := range rows {
		var page answer
		samples, err := repeat(in.rounds, timed(func() (err error) {
			page, err = p.askWith(ctx, p.client, request{path: strings.TrimPrefix(row, prefix), headers: gzipped()})
			return err
		}))
		if err != nil {
			return nil, err
		}
		figures[row] = figure{unit: "ms", portal: samples, target: atMost(20), note: fmt.Sprintf("%s KB", number(float64(len(page.Body))/1000))}
	}
	return figures, nil
}

// signIn adds an operator, and leaves their cookie with the portal's client.
func (p *portal) signIn(ctx context.Context) error {
	email, password := "operator@example.test", rand.Text()
	add := p.in.command(ctx, "user", "add", "--email", email, "--role", "ADMIN")
	add.Stdin = strings.NewReader(password + "\n")
	uri, err := output(add)
	if err != nil {
		return err
	}
	key, err := otp.NewKeyFromURL(uri)
	if err != nil {
		return err
	}
	code, err := totp.GenerateCode(key.Secret(), time.Now())
	if err != nil {
		return err
	}
	_, err = p.askWith(ctx, p.client, request{
		path: "/console/sign-in", status: http.StatusSeeOther, headers: headers{"Content-Type": "application/x-www-form-urlencoded"},
		body: []byte(url.Values{"email": {email}, "password": {password}, "code": {code}}.Encode()),
	})
	return err
}
