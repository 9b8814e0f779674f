package config

import "github.com/statusportal/portal/domain/status"

// A Retention says how much of the past the database keeps. Zero is a limit that the file leaves out.
type Retention struct {
	HistoryDays, AuditDays int
	// AutomaticEntries is how many of the history's entries may be from probes and alerts.
	AutomaticEntries int
	// FailedSignIns is how many of the audit trail's entries may be those.
	FailedSignIns int
}

func readRetention(v value) Retention {
	const mostDays, mostEntries = 36_500, 1_000_000_000
	limits := v.mapping()
	return Retention{
		HistoryDays:      limits.key("historyDays").integer(0, 1, mostDays),
		AuditDays:        limits.key("auditDays").integer(0, 1, mostDays),
		AutomaticEntries: limits.key("automaticEntries").integer(0, status.HistoryLength, mostEntries),
		FailedSignIns:    limits.key("failedSignIns").integer(0, 1, mostEntries),
	}
}
