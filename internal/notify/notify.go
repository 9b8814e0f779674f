// Package notify tells subscribers and operators' channels what has changed.
package notify

// A Notifier queues notices and delivers them.
type Notifier struct{}
