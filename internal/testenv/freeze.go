package testenv

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// freezeScript suspends process $2 and its children, found with the pgrep at
// $1, and resumes them when its input ends. The parent goes first, so that it
// starts no more children. They are signalled one by one, because each
// PostgreSQL backend calls setsid and so leaves its parent's process group.
const freezeScript = `
kill -STOP "$2" || exit
children=$("$1" -P "$2")
kill -STOP $children
trap '' PIPE
echo frozen
read -r _
kill -CONT $children "$2"
`

// A freeze holds processes suspended. A shell does the holding, since its input
// also ends when the test binary dies; left suspended, the processes could not
// act on their parent-death signal and would stay for ever.
type freeze struct {
	shell *exec.Cmd
	input io.Closer
}

func freezeFamily(pgrep string, parent int) (*freeze, error) {
	shell := exec.Command("sh", "-c", freezeScript, "freeze", pgrep, fmt.Sprint(parent))
	// In a group of its own, the shell outlasts a Ctrl-C.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := shell.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	f := &freeze{shell: shell, input: input}
	if _, err := fmt.Fscanln(output, new(string)); err != nil {
		return nil, errors.Join(fmt.Errorf("suspend process %d: %w", parent, err), f.thaw())
	}
	return f, nil
}

func (f *freeze) thaw() error {
	return errors.Join(f.input.Close(), f.shell.Wait())
}
