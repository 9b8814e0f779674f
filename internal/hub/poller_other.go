//go:build !linux

package hub

import "errors"

// A poller watches nothing here, so each socket's reader waits for itself.
type poller struct{}

func (*poller) watch(*socket) error { return errors.ErrUnsupported }

func (*poller) forget(*socket) {}
