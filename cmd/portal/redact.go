package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/domain/redact"
)

// maxRedactInput is bounded because a secret can span lines, so the text is redacted as a whole.
const maxRedactInput = 64 << 20

func newRedactCommand(env environment) *cobra.Command {
	return &cobra.Command{
		Use:   "redact",
		Short: "Copy standard input to standard output without its secrets",
		Long: fmt.Sprintf("Copy up to %d MiB of standard input to standard output through the redaction\n"+
			"that all published text passes, with what the configuration knows to be private.", maxRedactInput>>20),
		Example: "  portal redact < error.log",
		Args:    atMostArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			known, err := loadKnown(cmd, env)
			if err != nil {
				return err
			}
			raw, err := awaitInput(cmd.Context(), func() ([]byte, error) { return readText(env.stdin) })
			if err != nil {
				return err
			}
			text := redact.New(known).Redact(raw).String()
			if strings.HasSuffix(raw, "\n") && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			_, err = io.WriteString(env.stdout, text)
			return err
		},
	}
}

// loadKnown finds what is private without creating a file or opening the database.
func loadKnown(cmd *cobra.Command, env environment) (redact.Known, error) {
	settings, cfg, err := loadSettingsAndConfig(cmd, env)
	if err != nil {
		return redact.Known{}, err
	}
	if settings.SecretKey, err = findSecretKey(settings); err != nil {
		return redact.Known{}, err
	}
	return settings.Known(cfg), nil
}

func readText(stdin io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(asUTF8(stdin), maxRedactInput+1))
	if err != nil {
		return nil, fmt.Errorf("read standard input: %w", err)
	}
	if len(text) > maxRedactInput {
		return nil, fmt.Errorf("standard input is larger than %d MiB", maxRedactInput>>20)
	}
	return text, nil
}
