package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/internal/backup"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// A restoreRun is one `portal restore`.
type restoreRun struct {
	env      environment
	settings *config.Settings
	path     string
	newKey   bool
}

func newRestoreCommand(env environment) *cobra.Command {
	r := restoreRun{env: env}
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty database from a backup",
		Long: "Fill an empty database from FILE, or with - from standard input. Stop the portal first.\n" +
			"The backup may be of SQLite or of PostgreSQL. If the restore fails, the database stays as it was.",
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if r.settings, err = loadSettings(cmd, env); lacksSecretKey(err) && !r.newKey {
				return fmt.Errorf("nothing was restored: %w", keyIsElsewhere(nil))
			} else if err != nil {
				return err
			}
			r.path = args[0]
			file, result, err := r.run(cmd.Context())
			if err != nil {
				return fmt.Errorf("nothing was restored: %w", r.explain(cmd.Context(), err))
			}
			r.report(file.Header, result)
			return nil
		},
	}
	cmd.Flags().BoolVar(&r.newKey, "new-key", false, "go on without the backup's secret key, and lose second factors and signing keys")
	return cmd
}

// run creates nothing until the file and the key are known to be of use.
func (r restoreRun) run(ctx context.Context) (file *backup.File, result backup.Result, err error) {
	in := r.env.stdin
	if r.path != standardStream {
		opened, err := os.Open(r.path)
		if err != nil {
			return nil, result, err
		}
		defer opened.Close()
		in = opened
	}
	if file, err = backup.Open(in); err != nil {
		return nil, result, err
	}

	target := backup.Target{NewKey: r.newKey, SaveDir: r.settings.DataDir}
	if target.Vault, err = findVault(r.settings); err != nil {
		return nil, result, err
	}
	if !r.newKey && !file.KeyProof.Admits(target.Vault) {
		return nil, result, backup.ErrOtherKey
	}
	if err := makeDataFolder(r.settings); err != nil {
		return nil, result, err
	}
	release, err := claimDataFolder(r.settings.DataDir)
	if err != nil {
		return nil, result, err
	}
	defer release()
	if target.Store, err = openStore(r.settings); err != nil {
		return nil, result, err
	}
	// By then the restore is durable, or has failed for a reason of its own.
	defer target.Store.Close()
	if target.Vault == nil {
		if target.Vault, err = r.generateKey(ctx, target.Store); err != nil {
			return nil, result, err
		}
	}
	result, err = file.Restore(ctx, target, time.Now())
	return file, result, err
}

// generateKey puts none beside a database that is in use, where it would be mistaken for the right one.
func (r restoreRun) generateKey(ctx context.Context, db *store.Store) (*vault.Vault, error) {
	if err := backup.AwaitVacancy(ctx, db); err != nil {
		return nil, err
	}
	key, err := vault.LoadOrCreateKey(secretKeyPath(r.settings.DataDir))
	if err != nil {
		return nil, err
	}
	return vault.New(key)
}

// keyIsElsewhere takes nil for settings that name PostgreSQL and no key.
func keyIsElsewhere(settings *config.Settings) error {
	oldKey, newKey := "set "+config.SecretKeyVariable+" to that key", "add --new-key"
	if settings == nil {
		newKey = "set it to a new one and " + newKey
	} else if !settings.SecretKey.IsSet() {
		oldKey += ", or copy the old secret.key to " + secretKeyPath(settings.DataDir)
	}
	return fmt.Errorf("the backup was made with a secret key that is not here. Either\n  - %s; or\n"+
		"  - %s, which restores all but second factors and signing keys", oldKey, newKey)
}

func (r restoreRun) explain(ctx context.Context, err error) error {
	database := describeDatabase(r.settings)
	switch {
	case ctx.Err() != nil:
		return errInterrupted
	case errors.Is(err, backup.ErrOtherKey):
		return keyIsElsewhere(r.settings)
	case errors.Is(err, backup.ErrNotEmpty):
		return fmt.Errorf("%s: %w. Restore into a new data folder or a new PostgreSQL database", database, err)
	case errors.Is(err, backup.ErrRunning):
		return fmt.Errorf("%s: %w. Stop it first", database, err)
	case errors.Is(err, backup.ErrNewer):
		return fmt.Errorf("%w. Restore it with that version or a later one", err)
	default:
		return explainOutage(r.settings, err)
	}
}

func (r restoreRun) report(header backup.Header, result backup.Result) {
	say := func(format string, values ...any) { fmt.Fprintf(r.env.stderr, format+"\n", values...) }
	say("Restored %d rows into %s, as they were at %s.", result.Rows.Total(), describeDatabase(r.settings), header.CreatedAt.Format(time.RFC3339))
	say("Everyone is signed out. Tokens and operators that were removed since then are back: see `portal token list` and `portal user list`.")
	if result.Unsent > 0 {
		say("Deliveries that were still queued are not sent, and can be retried in the console: %d.", result.Unsent)
	}
	if !result.Rekeyed {
		if r.newKey {
			say("The secret key is the backup's own, so --new-key changed nothing.")
		}
		return
	}
	say("Under the new secret key, no operator can sign in until you run `portal user reset EMAIL` for them.")
	say("API tokens still work. Webhooks with no secret in portal.yaml get a new one, which the console shows.")
	if result.Unreadable > 0 {
		say("Subscribers who are lost, since the backup was made without the key: %d.", result.Unreadable)
	}
}
