package probe

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"time"

	"github.com/statusportal/portal/domain/status"
)

// News is how much a report would tell the other replicas.
type News int

// The kinds of news, the least urgent first.
const (
	NoNews News = iota
	Findings
	Verdicts
)

// A reportLine is the last finding on one dependency. Its texts are redacted.
// Samples stay out: each replica charts the findings that it hears.
type reportLine struct {
	ID      string                 `json:"id"`
	Found   status.DependencyState `json:"found"`
	At      int64                  `json:"at"`
	Latency int64                  `json:"latency"`
	Problem string                 `json:"problem,omitempty"`
	Hint    string                 `json:"hint,omitempty"`
	State   status.DependencyState `json:"state"`
	Failed  int                    `json:"failed,omitempty"`
	Amiss   int                    `json:"amiss,omitempty"`
}

// News returns what has happened since the last [Runner.Report].
func (r *Runner) News() News {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.news
}

// Report returns what this replica's probes last found, for the others to [Runner.Hear].
func (r *Runner) Report() ([]byte, error) {
	var report bytes.Buffer
	packer, err := flate.NewWriter(&report, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(packer).Encode(r.takeLines()), packer.Close())
	return report.Bytes(), err
}

func (r *Runner) takeLines() (lines []reportLine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.news = NoNews
	for _, m := range r.monitors {
		if found := m.latest; m.isOwn && !m.isHeartbeat() && !found.at.IsZero() {
			lines = append(lines, reportLine{
				ID: m.spec.ID, Found: found.state, At: found.at.UnixMicro(), Latency: found.latency.Microseconds(),
				Problem: found.problem, Hint: found.hint, State: m.damper.state, Failed: m.damper.failed, Amiss: m.damper.amiss,
			})
		}
	}
	return lines
}

// Hear takes another replica's report into the diagnostics. It announces nothing.
func (r *Runner) Hear(report []byte) error {
	var lines []reportLine
	if err := json.NewDecoder(flate.NewReader(bytes.NewReader(report))).Decode(&lines); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, line := range lines {
		m, at := r.byID[line.ID], time.UnixMicro(line.At)
		if m == nil || m.isOwn || m.isHeartbeat() || !at.After(m.latest.at) {
			continue
		}
		m.latest = finding{
			state: line.Found, at: at, latency: time.Duration(line.Latency) * time.Microsecond,
			problem: line.Problem, hint: line.Hint, isHeard: true,
		}
		m.damper = damper{state: line.State, failed: line.Failed, amiss: line.Amiss}
		if line.Found != status.Misconfigured && line.Found != status.Disabled {
			m.sampleLocked(m.latest)
		}
	}
	return nil
}
