package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/internal/auth"
	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/logging"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/vault"
)

// An installation is one portal's data, opened by the server or by a command on its host.
type installation struct {
	// settings always have a secret key, the generated one if none was given.
	settings *config.Settings
	// config is the one that was read at the start.
	config *config.Config
	logger *slog.Logger
	vault  *vault.Vault
	store  *store.Store
	auth   *auth.Service

	redaction atomic.Pointer[redaction]
}

// A redaction is a redactor together with what it was made from.
type redaction struct {
	known    redact.Known
	redactor *redact.Redactor
}

// openInstallation opens the installation that the flags of cmd and the
// environment describe. It succeeds while PostgreSQL is away; call prepare next.
func openInstallation(cmd *cobra.Command, env environment) (*installation, error) {
	settings, err := loadSettings(cmd, env)
	if err != nil {
		return nil, err
	}
	cfg, err := settings.LoadConfig(env.lookupEnv)
	if _, isInvalid := errors.AsType[config.Problems](err); isInvalid {
		// A typing error must not stand between an operator and revoking a token.
		fmt.Fprintf(env.stderr, "portal: going on without the configuration: %v\n", err)
		cfg = config.Default()
	} else if err != nil {
		return nil, err
	}
	return newInstallation(settings, cfg, env)
}

// newInstallation is openInstallation for a caller with settings of its own.
func newInstallation(settings *config.Settings, cfg *config.Config, env environment) (*installation, error) {
	err := makeDataFolder(settings)
	if err != nil {
		return nil, err
	}
	inst := &installation{settings: new(*settings), config: cfg}
	if inst.settings.SecretKey, err = obtainSecretKey(settings); err != nil {
		return nil, fmt.Errorf("%w%s", err, diskAdvice(err))
	}
	if inst.vault, err = vault.New(inst.settings.SecretKey.Reveal()); err != nil {
		return nil, err
	}
	if inst.store, err = openStore(settings); err != nil {
		return nil, err
	}
	inst.setKnown(cfg)
	inst.logger = logging.New(env.stderr, settings.LogLevel, inst.redactor)
	inst.auth = auth.New(auth.Options{
		Store:  inst.store,
		Vault:  inst.vault,
		Issuer: cfg.Page.Title,
		Known:  inst.known,
		Logger: inst.logger,

		RosterFile: filepath.Join(settings.DataDir, "credentials.saved"),
	})
	return inst, nil
}

// prepare migrates the database and proves the secret key against it. If the
// database is away, the error has the code fault.Unavailable and prepare may be
// tried again.
func (inst *installation) prepare(ctx context.Context) error {
	err := inst.store.Migrate(ctx)
	if err == nil {
		err = inst.auth.Prepare(ctx)
	}
	return explainOutage(inst.settings, err)
}

// setKnown replaces the redactor, for when the configuration changes.
func (inst *installation) setKnown(cfg *config.Config) {
	known := inst.settings.Known(cfg)
	inst.redaction.Store(&redaction{known: known, redactor: redact.New(known)})
}

func (inst *installation) known() redact.Known { return inst.redaction.Load().known }

func (inst *installation) redactor() *redact.Redactor { return inst.redaction.Load().redactor }

func (inst *installation) close() error { return inst.store.Close() }

// withInstallation runs the work of a short command on the prepared installation.
func withInstallation(cmd *cobra.Command, env environment, work func(context.Context, *installation) error) (err error) {
	inst, err := openInstallation(cmd, env)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, inst.close()) }()

	if err := inst.prepare(cmd.Context()); err != nil {
		return err
	}
	return explainOutage(inst.settings, work(cmd.Context(), inst))
}

// withExistingInstallation is withInstallation for a command that has nothing to do in a new one.
func withExistingInstallation(cmd *cobra.Command, env environment, work func(context.Context, *installation) error) error {
	settings, err := loadSettings(cmd, env)
	if err != nil {
		return err
	}
	if err := requireDatabase(settings); err != nil {
		return err
	}
	return withInstallation(cmd, env, work)
}
