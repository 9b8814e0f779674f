package sigreport

import (
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/sigobserve"
)

// Verdicts is what a client polls: all that the portal has decided about one source.
type Verdicts struct {
	Source     string            `json:"source"`
	Policy     escalation.Config `json:"policy"`
	Principals []Standing        `json:"principals"`
	Releases   []Release         `json:"releases"`
	// Now is the portal's clock, by which a client corrects the other times for its own.
	Now time.Time `json:"now"`
}

// A Standing is a principal that is above normal.
type Standing struct {
	Source    string            `json:"source"`
	Principal string            `json:"principal"`
	Level     sigobserve.Level  `json:"level"`
	Reason    sigobserve.Reason `json:"reason"`
	Since     time.Time         `json:"since"`
	Until     time.Time         `json:"until"`
}

// A Release is an operator's return of a principal to normal.
type Release struct {
	Principal string    `json:"principal"`
	At        time.Time `json:"at"`
}
