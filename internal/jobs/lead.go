package jobs

import "github.com/riverqueue/river/riverdriver"

// ID returns the name under which this portal stands for election, which is new at each start.
func (r *Runner) ID() string { return r.client.ID() }

// Stand has River bid for a vacant lead now. By itself, it does every five seconds or so.
func (r *Runner) Stand() {
	r.bell.send(&riverdriver.Notification{Topic: "river_leadership", Payload: `{"action": "resigned"}`})
}
