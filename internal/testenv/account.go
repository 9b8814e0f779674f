package testenv

import (
	"fmt"
	"os"
	"os/user"
	"syscall"
)

// serverAccount returns the account to run a server as: nobody for root, whom
// PostgreSQL refuses, and nil, meaning the current user, for anyone else.
func serverAccount() (*syscall.Credential, error) {
	var account *syscall.Credential
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		if err != nil {
			return nil, fmt.Errorf("find an unprivileged user: %w", err)
		}
		account = new(syscall.Credential)
		if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &account.Uid, &account.Gid); err != nil {
			return nil, fmt.Errorf("read the ids of the user nobody: %w", err)
		}
	}
	return account, nil
}

// handOver makes account the owner of path.
func handOver(path string, account *syscall.Credential) error {
	if account == nil {
		return nil
	}
	return os.Chown(path, int(account.Uid), int(account.Gid))
}
