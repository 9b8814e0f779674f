package config

import "github.com/statusportal/portal/domain/status"

// Escalation holds the policy of each source.
type Escalation struct{}

func readEscalation(value, *status.Catalog) Escalation { return Escalation{} }
