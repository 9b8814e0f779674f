package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/internal/config"
)

const (
	urlVariable       = "PORTAL_URL"
	tokenVariable     = "PORTAL_TOKEN"
	tokenFileVariable = tokenVariable + "_FILE"

	defaultURL   = "http://127.0.0.1:8080"
	maxTokenFile = 64 << 10
)

// serverFlags names the root's flags that mean nothing to a remote command.
func serverFlags() (names []string) {
	for _, option := range config.Options() {
		if option.Flag != "" && option.Variable != config.LogLevelVariable {
			names = append(names, option.Flag)
		}
	}
	return names
}

// hideServerFlags shadows them, as hiding the root's own would hide them from every command.
func hideServerFlags(cmd *cobra.Command) *cobra.Command {
	for _, name := range serverFlags() {
		cmd.Flags().String(name, "", "")
		cmd.Flags().Lookup(name).Hidden = true
	}
	return cmd
}

// remoteURL refuses the server's flags: ignored, one that seems to name a portal would lock another.
func remoteURL(cmd *cobra.Command, env environment) (string, error) {
	flags := cmd.Flags()
	for _, name := range serverFlags() {
		if flags.Changed(name) {
			return "", usageError(cmd, fmt.Sprintf("--%s does not apply here: name the portal with --url", name))
		}
	}
	if url := env.variable(urlVariable); url != "" && !flags.Changed("url") {
		return url, nil
	}
	return flags.GetString("url")
}

// remoteToken has no flag to read, as every user of the host can see a command line.
func remoteToken(env environment) (string, error) {
	token, path := env.variable(tokenVariable), env.variable(tokenFileVariable)
	switch {
	case token != "" && path != "":
		return "", fmt.Errorf("%s and %s are both set; keep one", tokenVariable, tokenFileVariable)
	case token != "":
		return token, nil
	case path == "":
		return "", fmt.Errorf("%s is not set; make a token with `portal token create --name NAME --role ADMIN`", tokenVariable)
	}
	token, err := readTokenFile(path)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w", tokenFileVariable, err)
	}
	return token, nil
}

func readTokenFile(path string) (string, error) {
	file, err := os.Open(path) //nolint:gosec // The operator chooses the file.
	if err != nil {
		return "", withoutPath(err)
	}
	defer file.Close()
	content, err := io.ReadAll(asUTF8(io.LimitReader(file, maxTokenFile)))
	if err != nil {
		return "", withoutPath(err)
	}
	token := strings.TrimSpace(string(content))
	if token == "" {
		return "", errors.New("the file is empty")
	}
	return token, nil
}

// withoutPath leaves out what may be the token itself, put in the wrong variable.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		return failed.Err
	}
	return err
}

// variable is empty for one that is not set.
func (env environment) variable(name string) string {
	value, _ := env.lookupEnv(name)
	return strings.TrimSpace(value)
}
