package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/statusportal/portal/internal/auth"
)

// readPassword asks twice at a terminal, and otherwise takes the first line of standard input.
func readPassword(ctx context.Context, env environment) (string, error) {
	file, isFile := env.stdin.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return awaitInput(ctx, func() ([]byte, error) { return firstLine(env.stdin) })
	}
	terminal := int(file.Fd())
	password, err := askHidden(ctx, terminal, env.stderr, fmt.Sprintf("Password (%d characters or more): ", auth.MinPasswordLength))
	if err != nil {
		return "", err
	}
	again, err := askHidden(ctx, terminal, env.stderr, "Password again: ")
	if err != nil {
		return "", err
	}
	if password != again {
		return "", errors.New("the two passwords differ")
	}
	return password, nil
}

func askHidden(ctx context.Context, terminal int, out io.Writer, prompt string) (string, error) {
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	fmt.Fprint(out, prompt)
	answer, err := awaitInput(ctx, func() ([]byte, error) { return term.ReadPassword(terminal) })
	fmt.Fprintln(out)
	// An interrupted read would leave the shell without echo.
	return answer, errors.Join(err, term.Restore(terminal, before))
}

func firstLine(stdin io.Reader) ([]byte, error) {
	// Well past the longest password, so a line that is cut short is still refused.
	const enough = 16 * auth.MaxPasswordLength
	lines := bufio.NewScanner(io.LimitReader(asUTF8(stdin), enough))
	if lines.Scan() {
		return lines.Bytes(), nil
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("read the password: %w", err)
	}
	return nil, errors.New("no password: give it as the first line of standard input, or run this in a terminal")
}
