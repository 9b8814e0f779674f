package sigstack

import "cmp"

// A Source is one origin of signature events, with a policy of its own.
type Source struct {
	// Name names the audit logger. Empty means "default".
	Name string
	// Network, Channel and Namespace are the first three labels of each metric.
	// Sources that agree on all three add up in the same series.
	Network, Channel, Namespace string
}

func (s Source) name() string { return cmp.Or(s.Name, "default") }
