package service

import (
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/domain/status"
)

// News is what one transaction changed, for those who are to hear of it.
type News struct {
	At      time.Time
	Catalog *status.Catalog
	// Before and After are the stored facts on either side of the transaction.
	Before, After status.Facts
	// Entries run oldest first, and Views holds what the public saw from each on.
	Entries []status.Entry
	Views   []*status.PublicView
	// Posts are the new updates of incidents and of maintenance, oldest first.
	// Corrections, imports and updates that asked for no notice are left out.
	Posts []incident.Post
	// Revised are the timelines that were corrected or given a new title.
	Revised []*incident.Incident
}
