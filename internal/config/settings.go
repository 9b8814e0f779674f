package config

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"
	"unicode/utf8"
)

// DefaultFile is read from the working directory, if it is there and no other file is named.
const DefaultFile = "portal.yaml"

const (
	minSecretKey = 32
	// defaultDrain lets a balancer that checks every two seconds see two failures.
	defaultDrain = 5 * time.Second
	maxDrain     = 10 * time.Minute
)

// Settings say where a portal runs and keeps its data. Unlike a [Config], they
// last as long as the process.
type Settings struct {
	// Listen is a host, which may be empty, and a port, which may be 0.
	Listen  string
	DataDir string
	// ConfigFile is empty if none was named. See [Settings.LoadConfig].
	ConfigFile string
	// DatabaseURL is not set for SQLite.
	DatabaseURL Secret
	// DirectDatabaseURL, if set, reaches the same database with no pooler in between.
	DirectDatabaseURL Secret
	// Drain is how long the portal goes on serving, not ready, once it is told to stop.
	Drain time.Duration
	// BaseURL has no trailing slash, and is nil if it was not given. See [Settings.PublicURL].
	BaseURL *url.URL
	// SecretKey is always set with PostgreSQL.
	SecretKey Secret
	LogLevel  slog.Level
}

// LoadSettings reads the [Options], of which flags win over variables.
// lookupFlag finds only the flags that were given. The error names every
// setting that is wrong, and repeats no value that may hold a secret.
func LoadSettings(lookupFlag, lookupEnv func(string) (string, bool)) (*Settings, error) {
	var (
		settings Settings
		problems []error
	)
	for _, option := range Options() {
		given, err := option.resolve(lookupFlag, lookupEnv)
		if err != nil {
			problems = append(problems, err)
		} else if err := settings.set(option.Variable, given.value); err != nil {
			problems = append(problems, fmt.Errorf("%s %w", given.source, err))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	if settings.DatabaseURL.IsSet() && !settings.SecretKey.IsSet() {
		return nil, fmt.Errorf("%s is required with PostgreSQL, where every replica needs the same one; "+
			"make one with `openssl rand -base64 32` and keep it", SecretKeyVariable)
	}
	if settings.DirectDatabaseURL.IsSet() && !settings.DatabaseURL.IsSet() {
		return nil, fmt.Errorf("%s is only for listening; set %s too", DirectURLVariable, DatabaseURLVariable)
	}
	return &settings, nil
}

// LoadConfig reads the named file, which must exist, or else [DefaultFile], which need not.
func (s *Settings) LoadConfig(lookupEnv func(string) (string, bool)) (*Config, error) {
	if s.ConfigFile != "" {
		return Load(s.ConfigFile, lookupEnv)
	}
	// Lstat, so that a broken link is an error and not a silent change of catalog.
	if _, err := os.Lstat(DefaultFile); errors.Is(err, fs.ErrNotExist) {
		return withoutFile(lookupEnv), nil
	}
	return Load(DefaultFile, lookupEnv)
}

// set returns an error that continues a sentence which begins with the setting's name.
func (s *Settings) set(variable, value string) (err error) {
	if value == "" {
		return nil
	}
	switch variable {
	case ListenVariable:
		s.Listen, err = value, checkListen(value)
	case DataVariable:
		s.DataDir = value
	case ConfigVariable:
		s.ConfigFile = value
	case DatabaseURLVariable:
		// The drain is read later, and replaces its default.
		s.DatabaseURL, s.Drain, err = NewSecret(value), defaultDrain, checkDatabaseURL(value)
	case DirectURLVariable:
		s.DirectDatabaseURL, err = NewSecret(value), checkDatabaseURL(value)
	case DrainVariable:
		if s.Drain, err = time.ParseDuration(value); err != nil || s.Drain < 0 || s.Drain > maxDrain {
			err = fmt.Errorf("must be a duration from 0s to 10m, such as 5s, not %s", quote(value))
		}
	case BaseURLVariable:
		s.BaseURL, err = parseBaseURL(value)
	case SecretKeyVariable:
		s.SecretKey, err = NewSecret(value), checkSecretKey(value)
	case LogLevelVariable:
		if s.LogLevel.UnmarshalText([]byte(value)) != nil {
			err = fmt.Errorf("must be debug, info, warn or error, not %s", quote(value))
		}
	}
	return err
}

func checkListen(address string) error {
	if _, port, err := net.SplitHostPort(address); err != nil || !isPort(port) {
		return fmt.Errorf("must be a host and port such as 127.0.0.1:8080, or :8080 for every interface, not %s", quote(address))
	}
	return nil
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

func checkSecretKey(key string) error {
	if utf8.RuneCountInString(key) < minSecretKey {
		return fmt.Errorf("must be at least %d characters long", minSecretKey)
	}
	return nil
}
