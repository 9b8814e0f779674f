//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

const changesARound = 5

// A pusher is a server with sockets: the portal, or nchan.
type pusher struct {
	server *server
	// worker is the process that holds the sockets, and page a path that it answers.
	worker int
	page   string
	change func() error
	stop   func()
	crowd  *crowd
}

func (s *pusher) gather(ctx context.Context, handshake string, count int) (err error) {
	s.crowd, err = gather(ctx, s.server.address, handshake, count)
	return err
}

// close stops the server first, so that its heap profile has the sockets.
func (s *pusher) close() {
	s.stop()
	if s.crowd != nil {
		s.crowd.close()
	}
}

func (in *installation) socketJobs() []job {
	return []job{
		{[]string{in.row("sockets/change"), in.row("sockets/memory")}, in.measureFanOut},
		single(in.row("sockets/compressed"), in.measureCompressed),
		{[]string{in.row("sockets/stalled"), in.row("sockets/stalling")}, in.measureStalled},
		{[]string{in.row("sockets/reconnect"), in.row("sockets/reconnect/page")}, in.measureReconnect},
	}
}

// A contender is what one side's rounds showed beside their main figure.
type contender struct {
	// extra has a second sample for each round.
	extra []float64
	// busy is the share of each wave for which the crowd worked.
	busy []float64
}

// contest alternates between the portal and nchan. Each round has a new server,
// which has not yet grown, and a crowd of its own, as two would pass the limit on files.
func (in *installation) contest(ctx context.Context, row string, round func(*pusher, *contender) (float64, error)) (f figure, sides [2]contender, err error) {
	var message []byte
	side := func(start func() (*pusher, error), seen *contender) trial {
		return func() (float64, error) {
			s, err := start()
			if err != nil {
				return 0, err
			}
			defer s.close()
			return round(s, seen)
		}
	}
	startPortal := func() (*pusher, error) {
		p, err := in.serve(ctx, row)
		if err != nil {
			return nil, err
		}
		socket, greeting, err := p.listen(ctx)
		if err != nil {
			p.stop()
			return nil, err
		}
		defer socket.Close()
		message = greeting
		return &pusher{server: p.server, worker: p.pid(), page: "/", change: func() error { return p.change(ctx) }, stop: p.stop}, nil
	}
	startNchan := func() (*pusher, error) { return in.startNchan(ctx, message) }

	f.portal, f.baseline, err = alternate(in.fewRounds(), side(startPortal, &sides[0]), side(startNchan, &sides[1]))
	f.unit, f.note = "ms", fmt.Sprintf("%d sockets and %d B, beside nchan", in.sockets, len(message))
	return f, sides, err
}

func (in *installation) measureFanOut(ctx context.Context, _ []string) (map[string]figure, error) {
	change, sides, err := in.contest(ctx, in.row("sockets/change"), func(s *pusher, seen *contender) (float64, error) {
		before, err := kibibytes(s.worker, "Pss")
		if err != nil {
			return 0, err
		}
		if err := s.gather(ctx, plainHandshake, in.sockets); err != nil {
			return 0, err
		}
		took, err := seen.firstToLast(ctx, s.crowd, s.change)
		if err != nil {
			return 0, err
		}
		after, err := kibibytes(s.worker, "Pss")
		seen.extra = append(seen.extra, (after-before)/float64(in.sockets))
		return took, err
	})
	if err != nil {
		return nil, err
	}
	change.target = ratioAtMost(1)
	change.note += fmt.Sprintf("; first to last; readers %.0f%% and %.0f%% busy", 100*median(sides[0].busy), 100*median(sides[1].busy))
	return map[string]figure{
		in.row("sockets/change"): change,
		in.row("sockets/memory"): {unit: "KiB", portal: sides[0].extra, baseline: sides[1].extra, target: ratioAtMost(0.5), note: "growth in PSS for each socket, after the changes"},
	}, nil
}

// measureCompressed has no target, as only the portal compresses.
func (in *installation) measureCompressed(ctx context.Context) (figure, error) {
	f, _, err := in.contest(ctx, in.row("sockets/compressed"), func(s *pusher, seen *contender) (float64, error) {
		if err := s.gather(ctx, browserHandshake, in.sockets); err != nil {
			return 0, err
		}
		return seen.firstToLast(ctx, s.crowd, s.change)
	})
	f.note += ", which does not compress; first to last"
	return f, err
}

// firstToLast is the median over a few changes.
func (seen *contender) firstToLast(ctx context.Context, c *crowd, change func() error) (float64, error) {
	samples, err := repeat(changesARound, rested(func() (float64, error) {
		w, err := c.hear(ctx, change)
		took := w.last.Sub(w.first)
		seen.busy = append(seen.busy, w.busy.Seconds()/took.Seconds())
		return milliseconds(took), err
	}))
	if err != nil {
		return 0, err
	}
	return median(samples), nil
}

// measureReconnect drops every socket, and opens them again while the server is still closing the old ones.
func (in *installation) measureReconnect(ctx context.Context, _ []string) (map[string]figure, error) {
	all, sides, err := in.contest(ctx, in.row("sockets/reconnect"), func(s *pusher, seen *contender) (float64, error) {
		if err := s.gather(ctx, browserHandshake, in.sockets); err != nil {
			return 0, err
		}
		s.crowd.close()

		var visits []float64
		stop := every(50*time.Millisecond, func() error {
			took, err := timed(func() error { return answers(ctx, request{path: s.page, headers: gzipped()})(s.server) })()
			visits = append(visits, took)
			return err
		})
		began := time.Now()
		if err := cmp.Or(s.gather(ctx, browserHandshake, in.sockets), stop()); err != nil {
			return 0, err
		}
		seen.extra = append(seen.extra, slices.Max(visits))
		return milliseconds(s.crowd.wave.last.Sub(began)), nil
	})
	all.target = atMost(3000)
	return map[string]figure{
		in.row("sockets/reconnect"):      all,
		in.row("sockets/reconnect/page"): {unit: "ms", portal: sides[0].extra, baseline: sides[1].extra, note: "the slowest new visitor meanwhile; nginx sends a few bytes"},
	}, err
}
