//go:build !linux

package hub

import "net"

func newWire(conn net.Conn) net.Conn { return conn }
