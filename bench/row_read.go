//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"time"
)

const (
	writeInterval = 100 * time.Millisecond
	// readsARound is more than other rows take, as these ratios are close to their target.
	readsARound = 2
	// warmUpTime is how long the servers get to grow their heaps, for which a virtual machine may have to ask its host.
	warmUpTime = 2 * time.Second
)

func (in *installation) readJobs() (jobs []job) {
	for _, mode := range []string{"read", "read-writing"} {
		for _, read := range []struct {
			name string
			request
		}{
			{"status", request{path: "/api/v1/status"}},
			{"page", request{path: "/"}},
			{"banner", request{path: "/status/ui-banner"}},
			{"badge", request{path: "/badge.svg"}},
			{"feed", request{path: "/feed.atom"}},
			{"calendar", request{path: "/maintenance.ics"}},
			{"summary", request{path: "/api/v2/summary.json"}},
			{"304", request{path: "/api/v1/status", status: http.StatusNotModified, headers: headers{"If-None-Match": "*"}}},
			{"gate", request{path: "/gate", status: http.StatusNoContent, headers: headers{"X-Forwarded-Method": "POST", "X-Forwarded-Uri": "/v1/charges/42"}}},
		} {
			row, sent := in.row(mode+"/"+read.name), read.request
			sent.headers = gzipped()
			maps.Copy(sent.headers, read.headers)
			jobs = append(jobs, single(row, func(ctx context.Context) (figure, error) { return in.measureRead(ctx, row, sent, mode != "read") }))
		}
	}
	return jobs
}

func (in *installation) measureRead(ctx context.Context, row string, r request, isWriting bool) (f figure, err error) {
	p, err := in.serve(ctx, row)
	if err != nil {
		return f, err
	}
	defer p.stop()
	sent, err := p.ask(ctx, r)
	if err != nil {
		return f, err
	}
	// Under writes, only "*" goes on matching.
	if r.status == http.StatusNotModified && !isWriting {
		r.headers["If-None-Match"] = sent.Header.Get("ETag")
	}
	bare, err := in.startBare(ctx, r, sent)
	if err != nil {
		return f, err
	}
	defer bare.stop()

	for began := time.Now(); time.Since(began) < warmUpTime; {
		for _, s := range []*server{p.server, bare} {
			if _, err := in.wrk(ctx, s, r, nil); err != nil {
				return f, err
			}
		}
	}

	var ours, theirs totals
	var writes int
	var write func() error
	if isWriting {
		write = func() error {
			writes++
			return p.change(ctx)
		}
	}
	f = figure{unit: "req/s", target: ratioAtLeast(0.9)}
	f.portal, f.baseline, err = alternate(in.rounds*readsARound,
		ours.counting(p.server, func() (tally, error) { return in.wrk(ctx, p.server, r, write) }),
		theirs.counting(bare, func() (tally, error) { return in.wrk(ctx, bare, r, nil) }))
	if err != nil {
		return f, err
	}
	if ours.requests == 0 || theirs.requests == 0 {
		return f, errors.New("a server answered nothing in any round")
	}
	// wrk takes any status below 400 for a success, so the size tells a 200 from a 304.
	if math.Abs(ours.answerSize()/theirs.answerSize()-1) > 0.1 {
		return f, fmt.Errorf("the portal's answers had %.0f bytes, and the baseline's %.0f", ours.answerSize(), theirs.answerSize())
	}
	f.note = fmt.Sprintf("CPU a request %s, bare %s; %.0f B", &ours, &theirs, ours.answerSize())
	if isWriting {
		f.note += fmt.Sprintf("; %.1f writes/s", float64(writes)/ours.elapsed.Seconds())
	}
	return f, nil
}

// startBare starts the Echo server that repeats an answer.
func (b *bench) startBare(ctx context.Context, r request, sent answer) (*server, error) {
	program, err := b.compile(ctx, "bench/bare", "build")
	if err != nil {
		return nil, err
	}
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(sent)
	if err != nil {
		return nil, err
	}
	cmd := command(ctx, b.serverCore, program, address, r.path)
	cmd.Env, cmd.Stdin = []string{"GOMAXPROCS=1"}, bytes.NewReader(input)
	return startServer(cmd, address, answers(ctx, r))
}

// totals add up one side's rounds.
type totals struct {
	tally

	cpu time.Duration
}

// counting makes a trial of the requests a second under a load.
func (t *totals) counting(s *server, load func() (tally, error)) trial {
	return func() (float64, error) {
		var round tally
		cpu, err := cpuDuring(s.pid(), func() (err error) {
			round, err = load()
			return err
		})
		t.requests, t.bytes, t.elapsed, t.cpu = t.requests+round.requests, t.bytes+round.bytes, t.elapsed+round.elapsed, t.cpu+cpu
		return round.requests / round.elapsed.Seconds(), err
	}
}

func (t *totals) answerSize() float64 { return t.bytes / t.requests }

// String also says how busy the server was. Well below 100%, it waited for wrk or for its core.
func (t *totals) String() string {
	return fmt.Sprintf("%s µs (%.0f%% busy)", number(t.cpu.Seconds()*1e6/t.requests), 100*t.cpu.Seconds()/t.elapsed.Seconds())
}
