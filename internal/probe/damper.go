package probe

import "github.com/statusportal/portal/domain/status"

// A damper turns findings into verdicts, so that one bad probe changes nothing.
type damper struct {
	// state is the last verdict, or else the stored one; empty if there is neither.
	state status.DependencyState
	// failed counts failures in a row, and amiss those and slow answers together.
	failed, amiss int
}

// judge reports whether found gives a verdict, which is then in d.state.
func (d *damper) judge(found finding, failAfter int) bool {
	switch found.state {
	case status.Unavailable:
		d.failed, d.amiss = d.failed+1, d.amiss+1
	case status.Slow:
		d.failed, d.amiss = 0, d.amiss+1
	default:
		d.failed, d.amiss = 0, 0
	}
	// Only a turn for the worse has to be confirmed.
	isNoWorse := found.state == status.Healthy || found.state == d.state || d.state == status.Unavailable
	switch {
	case isNoWorse || found.certain || d.failed >= failAfter:
		d.state = found.state
	case d.amiss >= failAfter:
		d.state = status.Slow
	default:
		return false
	}
	return true
}
