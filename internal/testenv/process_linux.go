package testenv

import "syscall"

// quitWithParent has the kernel end a child whose test binary panicked or timed
// out. SIGQUIT, unlike SIGKILL, lets PostgreSQL free its shared memory.
func quitWithParent(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGQUIT
}
