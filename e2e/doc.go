// Package e2e tests the built binary from outside, with real Chromium,
// PostgreSQL and curl. The files named harness_* hold what the tests share.
//
// Tests whose names start with TestPublicStatus are the status model's suite,
// which "make validate-public-status" runs alone.
package e2e
