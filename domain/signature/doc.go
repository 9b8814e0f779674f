// Package signature signs and verifies with Ed25519 and ECDSA P-256, and raises
// one [sigobserve.Event] for each operation.
//
// A [Provider] resolves signers and keeps audit info and bindings, and a
// [Deserializer] resolves verifiers. Neither ever refuses a call. The [Service]
// above them is for callers that act for a client, and it alone asks the gate.
package signature
