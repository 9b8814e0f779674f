package config

import (
	"errors"
	"fmt"
	"strings"
)

// The variables that hold the [Settings].
const (
	ListenVariable      = "PORTAL_LISTEN"
	DataVariable        = "PORTAL_DATA"
	ConfigVariable      = "PORTAL_CONFIG"
	DatabaseURLVariable = "PORTAL_DATABASE_URL"
	DirectURLVariable   = "PORTAL_DATABASE_DIRECT_URL"
	DrainVariable       = "PORTAL_DRAIN"
	BaseURLVariable     = "PORTAL_BASE_URL"
	SecretKeyVariable   = "PORTAL_SECRET_KEY"
	LogLevelVariable    = "PORTAL_LOG_LEVEL"
)

const (
	// fileSuffix makes the twin of a secret's variable, which names a file to read it from.
	fileSuffix    = "_FILE"
	maxSecretFile = 64 << 10
)

// An Option describes where one of the [Settings] comes from.
type Option struct {
	Variable string
	// Flag is empty where the value may not appear on a command line.
	Flag    string
	Default string
	// Usage has the name of the flag's argument in back quotes.
	Usage  string
	Secret bool
}

// Options lists every setting.
func Options() []Option {
	return []Option{
		{Variable: ListenVariable, Flag: "listen", Default: "127.0.0.1:8080", Usage: "`address` to serve on"},
		{Variable: DataVariable, Flag: "data", Default: "./data", Usage: "`folder` for the portal's own files"},
		{Variable: ConfigVariable, Flag: "config", Usage: "configuration `file`, by default ./" + DefaultFile + " if present"},
		{Variable: DatabaseURLVariable, Flag: "database-url", Secret: true, Usage: "PostgreSQL `URL`, in place of SQLite"},
		{Variable: DirectURLVariable, Flag: "database-direct-url", Secret: true, Usage: "`URL` of the same database past its pooler, to hear of changes at once"},
		{Variable: DrainVariable, Flag: "drain", Usage: "`time` to go on serving after a stop signal, by default 5s with PostgreSQL and else 0s"},
		{Variable: BaseURLVariable, Flag: "base-url", Usage: "public `URL`, by default from the listen address"},
		{Variable: SecretKeyVariable, Secret: true},
		{Variable: LogLevelVariable, Flag: "log-level", Default: "info", Usage: "lowest `level` to log: debug, info, warn or error"},
	}
}

// A setting is an option's value, with the flag or variable that gave it.
type setting struct {
	source, value string
}

// resolve takes the flag, else the variable or its twin, else the default. An
// empty variable counts as unset, since that is how Compose passes one on.
func (o Option) resolve(lookupFlag, lookupEnv func(string) (string, bool)) (setting, error) {
	if value, given := lookupFlag(o.Flag); given && o.Flag != "" {
		if value = strings.TrimSpace(value); value == "" {
			return setting{}, fmt.Errorf("--%s must not be empty", o.Flag)
		}
		return setting{source: "--" + o.Flag, value: value}, nil
	}
	value, _ := lookupEnv(o.Variable)
	value = strings.TrimSpace(value)

	twin := o.Variable + fileSuffix
	path, _ := lookupEnv(twin)
	switch {
	case o.Secret && path != "" && value != "":
		return setting{}, fmt.Errorf("%s and %s are both set; keep one", o.Variable, twin)
	case o.Secret && path != "":
		secret, err := readSecretFile(path)
		if err != nil {
			return setting{}, fmt.Errorf("%s cannot be read: %w", twin, err)
		}
		return setting{source: "the content of " + twin, value: secret}, nil
	case value == "":
		return setting{source: o.Variable, value: o.Default}, nil
	default:
		return setting{source: o.Variable, value: value}, nil
	}
}

func readSecretFile(path string) (string, error) {
	content, err := readFile(path, maxSecretFile)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(string(content))
	if secret == "" {
		return "", errors.New("the file is empty")
	}
	return secret, nil
}
