package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/vault"
)

func secretKeyPath(dataDir string) string { return filepath.Join(dataDir, "secret.key") }

// obtainSecretKey returns the key that was given, or else the one in the data
// folder, which it generates for a new database.
func obtainSecretKey(settings *config.Settings) (config.Secret, error) {
	if isMissing(sqlitePath(settings.DataDir)) && !settings.SecretKey.IsSet() {
		key, err := vault.LoadOrCreateKey(secretKeyPath(settings.DataDir))
		return config.NewSecret(key), err
	}
	key, err := findSecretKey(settings)
	if err == nil && !key.IsSet() {
		// A new key could not match, and would be mistaken for the right one later.
		err = fmt.Errorf("%s has no secret key: set %s to the key that it was created with, or restore %s",
			sqlitePath(settings.DataDir), config.SecretKeyVariable, secretKeyPath(settings.DataDir))
	}
	return key, err
}

// findSecretKey generates nothing, so its result may not be set.
func findSecretKey(settings *config.Settings) (config.Secret, error) {
	path := secretKeyPath(settings.DataDir)
	if settings.SecretKey.IsSet() || isMissing(path) {
		return settings.SecretKey, nil
	}
	key, err := vault.LoadOrCreateKey(path)
	return config.NewSecret(key), err
}

// findVault is the vault of [findSecretKey], or nil if there is no key.
func findVault(settings *config.Settings) (*vault.Vault, error) {
	key, err := findSecretKey(settings)
	if err != nil || !key.IsSet() {
		return nil, err
	}
	return vault.New(key.Reveal())
}

// lacksSecretKey reports that the settings were refused for naming PostgreSQL and no key.
func lacksSecretKey(err error) bool {
	return err != nil && strings.HasPrefix(err.Error(), config.SecretKeyVariable+" is required")
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
