// Package client makes a Go application do what its status page says.
//
// [Watch] follows a portal's status. The [Watcher] that it returns judges from
// memory, with no call to the portal: [Watcher.Middleware] refuses the writes
// that a pause or maintenance blocks, and [Watcher.Wait] holds jobs back. The
// rules are the portal's own, from package status. For River, see package rivergate.
//
// [New] returns a [Client], which sets and lifts pauses and maintenance. To
// share signature verdicts among instances, see package sigfleet.
//
// The package links none of the server's libraries.
package client
