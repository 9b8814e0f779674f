package client

import "errors"

var (
	// ErrNoStatus means that the portal has not given a first status.
	ErrNoStatus = errors.New("no status from the portal")
	// ErrUnknownScope means that the application named a scope that the portal does not have.
	ErrUnknownScope = errors.New("unknown scope")
	// ErrOlderRevision means that the portal answers with an older status than the watcher holds.
	ErrOlderRevision = errors.New("the portal serves an older revision")
	// ErrStopped means that the context given to [Watch] has ended.
	ErrStopped = errors.New("the watcher has stopped")
)
