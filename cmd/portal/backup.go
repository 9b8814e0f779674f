package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/backup"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/vault"
)

// standardStream is the FILE that stands for standard input or output.
const standardStream = "-"

// A backupRun is one `portal backup`.
type backupRun struct {
	env               environment
	settings          *config.Settings
	path              string
	force, withoutKey bool
}

func newBackupCommand(env environment) *cobra.Command {
	b := backupRun{env: env}
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database into one file, also while the portal runs",
		Long: "Copy one consistent state of the database into FILE, or with - to standard output.\n" +
			"The file holds neither the secret key nor portal.yaml, and does hold subscribers' addresses.",
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if b.settings, err = loadSettings(cmd, env); lacksSecretKey(err) {
				return fmt.Errorf("set %s to the portal's key. If that is lost, set any other and add --without-key", config.SecretKeyVariable)
			} else if err != nil {
				return err
			}
			b.path = args[0]
			return b.run(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&b.force, "force", false, "replace an earlier backup at FILE")
	cmd.Flags().BoolVar(&b.withoutKey, "without-key", false, "go on although the secret key is lost; subscribers then need it to be restored")
	return cmd
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return usageError(cmd, "FILE is required")
	}
	return atMostArgs(1)(cmd, args)
}

func (b backupRun) run(ctx context.Context) (err error) {
	if err := b.checkDestination(); err != nil {
		return err
	}
	var source backup.Source
	if source.Store, err = openExistingStore(b.settings); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Store.Close()) }()
	if !b.withoutKey {
		if source.Vault, err = findVault(b.settings); err != nil {
			return err
		} else if source.Vault == nil {
			return b.explain(ctx, auth.ErrWrongKey)
		}
	}

	var summary backup.Summary
	err = b.deliver(func(out io.Writer) (err error) {
		summary, err = backup.Write(ctx, out, source, time.Now())
		return err
	})
	if err != nil {
		return b.explain(ctx, err)
	}
	b.report(summary)
	return nil
}

// checkDestination lets --force replace nothing but a backup, so that no slip costs the database or the key.
func (b backupRun) checkDestination() error {
	if b.path == standardStream {
		if out, ok := b.env.stdout.(*os.File); ok && term.IsTerminal(int(out.Fd())) {
			return errors.New("standard output is a terminal; redirect it, or name a file")
		}
		return nil
	}
	info, err := os.Lstat(b.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file; name one, or - for standard output", b.path)
	case !b.force:
		return fmt.Errorf("%s exists; choose another name, or replace it with --force", b.path)
	}
	earlier, err := os.Open(b.path)
	if err != nil {
		return err
	}
	defer earlier.Close()
	if _, err := backup.Open(earlier); errors.Is(err, backup.ErrNoBackup) && info.Size() > 0 {
		return fmt.Errorf("%s is not a backup, and --force replaces nothing else", b.path)
	}
	return nil
}

func (b backupRun) deliver(write func(io.Writer) error) error {
	switch {
	case b.path == standardStream:
		return write(b.env.stdout)
	case b.force:
		return vault.Replace(b.path, write)
	default:
		return vault.Create(b.path, write)
	}
}

func (b backupRun) explain(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		err = errInterrupted
	case errors.Is(err, backup.ErrNoPortal):
		err = fmt.Errorf("%s: %w; %s", describeDatabase(b.settings), err, checkDatabaseSettings)
	case errors.Is(err, auth.ErrWrongKey):
		err = fmt.Errorf("it takes the secret key of %s: set %s or restore %s. If the key is lost, add --without-key",
			describeDatabase(b.settings), config.SecretKeyVariable, secretKeyPath(b.settings.DataDir))
	}
	return fmt.Errorf("no backup was made: %w", explainOutage(b.settings, err))
}

func (b backupRun) report(summary backup.Summary) {
	destination, key := b.path, secretKeyPath(b.settings.DataDir)
	if b.path == standardStream {
		destination = "standard output"
	}
	if b.settings.SecretKey.IsSet() {
		key = config.SecretKeyVariable
	}
	fmt.Fprintf(b.env.stderr, "Backed up %d rows of %s to %s.\n", summary.Rows.Total(), describeDatabase(b.settings), destination)
	fmt.Fprintf(b.env.stderr, "A restore also needs the secret key (%s) and portal.yaml. Neither is in the backup.\n", key)
	fmt.Fprintln(b.env.stderr, "Keep it private: it holds password hashes and subscribers' addresses.")
	if summary.Unreadable > 0 {
		fmt.Fprintf(b.env.stderr, "Subscribers whose addresses could not be read, and whom --new-key cannot restore: %d.\n", summary.Unreadable)
	}
}
