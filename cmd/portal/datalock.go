package main

import (
	"fmt"
	"path/filepath"

	"github.com/gofrs/flock"
)

// claimDataFolder keeps a second portal from overwriting the saved files and taking the jobs of the first.
// A folder that cannot be locked at all, as on a full disk, must not keep the page down, and is used unclaimed.
func claimDataFolder(folder string) (release func(), err error) {
	lock := flock.New(filepath.Join(folder, "portal.lock"))
	if claimed, err := lock.TryLock(); err == nil && !claimed {
		return nil, fmt.Errorf("a portal is running with the data folder %s. Stop it first, or name another folder with --data", folder)
	}
	// The end of the process releases it too.
	return func() { _ = lock.Close() }, nil
}
