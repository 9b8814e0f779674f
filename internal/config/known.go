package config

import (
	"slices"

	"github.com/statusportal/portal/domain/redact"
)

// Known returns all that config and the settings reveal to be private.
func (s *Settings) Known(config *Config) redact.Known {
	names := slices.Clone(config.Known.VariableNames)
	for _, option := range Options() {
		if option.Secret {
			names = append(names, option.Variable, option.Variable+fileSuffix)
		}
	}
	secrets := slices.Concat(config.Known.Secrets, []string{s.SecretKey.Reveal()},
		databaseSecrets(s.DatabaseURL.Reveal()), databaseSecrets(s.DirectDatabaseURL.Reveal()))
	return redact.Known{
		InternalDomains: slices.Clone(config.Known.InternalDomains),
		VariableNames:   distinct(names),
		Secrets:         distinct(secrets),
	}
}

// distinct sorts texts in place, and drops those that are empty or repeated.
func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}
