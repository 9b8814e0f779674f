package testenv

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// Unprivileged makes cmd run as a user whom the modes of files bind, as they do
// not bind root, and gives that user the folders with all that they hold.
func Unprivileged(tb testing.TB, cmd *exec.Cmd, folders ...string) *exec.Cmd {
	tb.Helper()
	account, err := serverAccount()
	for _, folder := range folders {
		if err == nil {
			err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
				if err != nil {
					return err
				}
				return handOver(path, account)
			})
		}
	}
	if err != nil {
		tb.Fatal(err)
	}
	if account != nil {
		// A change of user clears the signal that ends a child with its parent.
		id := func(n uint32) string { return strconv.FormatUint(uint64(n), 10) }
		cmd.Path = Program(tb, "setpriv")
		cmd.Args = append([]string{cmd.Path, "--reuid", id(account.Uid), "--regid", id(account.Gid), "--clear-groups", "--pdeathsig", "keep"}, cmd.Args...)
	}
	return cmd
}
