// Package migrations holds the versioned schema, once for each database.
// A file that has been released is never edited.
package migrations

import "embed"

// Files has a folder of goose migrations for "sqlite" and one for "postgres".
//
//go:embed sqlite/*.sql postgres/*.sql
var Files embed.FS
