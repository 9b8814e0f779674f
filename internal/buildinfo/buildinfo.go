// Package buildinfo says which build of the portal this is.
package buildinfo

import (
	"cmp"
	"runtime/debug"
)

// version is set by the linker, for builds that see no repository.
var version string

// Version returns the release, or else the commit that the Go tool stamped into the binary.
func Version() string {
	var stamped string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		stamped = info.Main.Version
	}
	return cmp.Or(version, stamped, "devel")
}
