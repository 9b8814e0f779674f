package sigstack

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/statusportal/portal/domain/sigobserve"
	"github.com/statusportal/portal/domain/sigreport"
)

// recorderBacklog is how many events may wait for the writer. More are dropped and counted.
const recorderBacklog = 1 << 16

// A Recorder is a [sigobserve.Observer] that writes events as "portal replay" reads
// them: one JSON object a line, in order of time. It writes in the background, so a
// slow disk never holds up an operation. It is safe for concurrent use.
type Recorder struct {
	origin time.Time
	output *bufio.Writer // belongs to the one goroutine that is writing

	mu      sync.Mutex
	idle    sync.Cond // tells that writing has become false
	writing bool
	waiting []timedEvent
	dropped int
	err     error
}

type timedEvent struct {
	sigobserve.Event

	after time.Duration // the recorder's origin
}

// NewRecorder returns a recorder that writes to w. Call [Recorder.Flush] before closing w.
func NewRecorder(w io.Writer) *Recorder {
	r := &Recorder{origin: time.Now(), output: bufio.NewWriterSize(w, 64<<10)}
	r.idle.L = &r.mu
	return r
}

// Observe records an operation. It skips escalations, which a replay works out for itself.
func (r *Recorder) Observe(e sigobserve.Event) {
	if e.Op == sigobserve.OpEscalation {
		return
	}
	// A refused call asked for a token too. Without it, a replay would never see an empty bucket.
	e.Metered = e.Metered || e.Outcome == sigobserve.OutcomeThrottled

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil || len(r.waiting) == recorderBacklog {
		r.dropped++
		return
	}
	// The monotonic clock, read under the lock, is what keeps the lines in order.
	r.waiting = append(r.waiting, timedEvent{e, time.Since(r.origin)})
	if !r.writing {
		r.writing = true
		go r.drain()
	}
}

// Flush waits until no event is left to write, so stop the traffic first. It returns
// the writer's first error, after which nothing more is recorded.
func (r *Recorder) Flush() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.writing {
		r.idle.Wait()
	}
	return r.err
}

// Dropped counts the events that were lost to a full backlog or a failed writer, or
// whose op or outcome a replay would refuse.
func (r *Recorder) Dropped() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dropped
}

// drain writes until nothing waits.
func (r *Recorder) drain() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.waiting) > 0 {
		batch := r.waiting
		r.waiting = nil
		r.mu.Unlock()
		written, err := r.write(batch)
		r.mu.Lock()
		r.dropped += len(batch) - written
		r.err = cmp.Or(r.err, err)
	}
	r.writing = false
	r.idle.Broadcast()
}

// write counts nothing as written if the writer fails.
func (r *Recorder) write(batch []timedEvent) (written int, err error) {
	lines := json.NewEncoder(r.output)
	for _, e := range batch {
		report := sigreport.From(e.Event, r.origin.Add(e.after))
		if report.Validate() != nil {
			continue
		}
		if err := lines.Encode(report); err != nil {
			return 0, err
		}
		written++
	}
	if err := r.output.Flush(); err != nil {
		return 0, err
	}
	return written, nil
}
