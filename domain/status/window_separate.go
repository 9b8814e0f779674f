package status

import "strings"

// IsSeparate reports whether the window with this id was set with [SetMaintenance.Separate].
func IsSeparate(windowID string) bool { return strings.HasPrefix(windowID, separatePrefix) }
