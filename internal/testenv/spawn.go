package testenv

import (
	"os/exec"
	"runtime"
)

// spawn starts cmd and returns a channel that is closed when it has exited.
func spawn(cmd *exec.Cmd) (<-chan struct{}, error) {
	started := make(chan error)
	exited := make(chan struct{})
	go func() {
		// Linux sends the parent-death signal when the thread that started the
		// child ends, so that thread is kept for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)

		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome stays in cmd.ProcessState.
		}
	}()
	return exited, <-started
}
