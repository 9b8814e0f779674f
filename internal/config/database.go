package config

import (
	"errors"
	"net/url"
	"strings"
)

func checkDatabaseURL(text string) error {
	if !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
		return errors.New("must start with postgres:// or postgresql://; leave it unset to use SQLite")
	}
	database, err := url.Parse(text)
	if err != nil || hasSplitPassword(database) {
		return errors.New("must have the form postgres://user:password@host:port/database, " +
			"with special characters in the password percent-encoded")
	}
	return nil
}

// hasSplitPassword finds a password with a bare /, ? or #. Its parts would be
// taken for a port or a database, and then show in errors.
func hasSplitPassword(database *url.URL) bool {
	firstOption, _, _ := strings.Cut(database.RawQuery, "=")
	return strings.Contains(database.EscapedPath()+firstOption+database.Fragment, "@")
}

// databaseSecrets returns a valid URL together with each password in it.
func databaseSecrets(text string) []string {
	database, err := url.Parse(text)
	if err != nil {
		return []string{text}
	}
	password, _ := database.User.Password()
	_, encoded, _ := strings.Cut(database.User.String(), ":")
	options := database.Query()
	return []string{text, password, encoded, options.Get("password"), options.Get("sslpassword")}
}
