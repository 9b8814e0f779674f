//go:build !linux

package testenv

import "syscall"

// quitWithParent does nothing here: the parent-death signal is Linux's.
func quitWithParent(*syscall.SysProcAttr) {}
