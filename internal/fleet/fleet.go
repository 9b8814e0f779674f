// Package fleet judges the signature events of many applications, and keeps the verdicts that they share.
package fleet

// A Fleet runs one escalation engine for each source.
type Fleet struct{}
