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

// consoleJobs name each row for its page's path.
func (in *installation) consoleJobs() []job {
	rows := []string{in.row("console")}
	for _, page := range []string{
		"pause", "maintenance", "degradation", "dependencies", "history", "calendar", "calendar/series",
		"incidents", "incidents/new", "incidents/" + incidentID(0), "incident-templates", "alerts", "escalation",
		"notices", "embed", "operators", "tokens", "audit", "account",
	} {
		rows = append(rows, in.row("console/"+page))
	}
	return []job{{rows, in.measureConsole}}
}

func (in *installation) measureConsole(ctx context.Context, rows []string) (map[string]figure, error) {
	p, err := in.launch(ctx, in.row("console"))
	if err != nil {
		return nil, err
	}
	defer p.stop()
	if err := p.signIn(ctx); err != nil {
		return nil, err
	}
	p.profile.restart(p.server)

	figures := make(map[string]figure)
	for _, row := range rows {
		var page answer
		samples, err := repeat(in.rounds, timed(func() (err error) {
			page, err = p.askWith(ctx, p.client, request{path: strings.TrimPrefix(row, in.name), headers: gzipped()})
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
