package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/statusportal/portal/client"
)

const (
	reasonUsage = "what is happening, as `text` for the public"
	noteUsage   = "a note for operators, as `text`"
	spanUsage   = "how long it lasts, such as 30m or 2h (default: until lifted)"
)

var errLockGone = errors.New("the portal's answer does not show the lock; see `portal status`")

// A remote is a running portal, as one command drives it.
type remote struct {
	*client.Client

	url    string
	asJSON bool
	stdout io.Writer
}

// asRemote gives cmd the flags that every remote command has.
func asRemote(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("url", defaultURL, "`URL` of the running portal, with any sub-path ["+urlVariable+"]")
	cmd.Flags().Bool("json", false, "print the portal's answer as JSON")
	return hideServerFlags(cmd)
}

// openRemote touches neither the data folder nor portal.yaml.
func openRemote(cmd *cobra.Command, env environment, token string) (*remote, error) {
	url, err := remoteURL(cmd, env)
	if err != nil {
		return nil, err
	}
	api, err := client.New(url, token)
	if err != nil {
		return nil, err
	}
	asJSON, err := cmd.Flags().GetBool("json")
	return &remote{Client: api, url: url, asJSON: asJSON, stdout: env.stdout}, err
}

// openRemoteAsAdmin is openRemote for a command that writes.
func openRemoteAsAdmin(cmd *cobra.Command, env environment) (*remote, error) {
	token, err := remoteToken(env)
	if err != nil {
		return nil, err
	}
	return openRemote(cmd, env, token)
}

// endAfter counts from the portal's clock, as this host's may be wrong. A zero span has no end.
func (r *remote) endAfter(ctx context.Context, span duration) (time.Time, error) {
	if span == 0 {
		return time.Time{}, nil
	}
	now, err := r.Now(ctx)
	if err != nil {
		return time.Time{}, r.explain(err)
	}
	// That time is up to a second behind, and a lock should not be shorter than was asked.
	return now.Truncate(time.Second).Add(time.Duration(span)).Add(time.Second).Truncate(time.Millisecond), nil
}

// print writes the answer if --json asks for it, and else the lines.
func (r *remote) print(answer any, lines []string) error {
	if !r.asJSON {
		_, err := fmt.Fprintln(r.stdout, strings.Join(lines, "\n"))
		return err
	}
	encoder := json.NewEncoder(r.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

// explain says what to do about an error of the client.
func (r *remote) explain(err error) error {
	inDoubt := errors.Is(err, client.ErrUnconfirmed)
	switch {
	case errors.Is(err, context.Canceled) && inDoubt:
		return fmt.Errorf("%w; %w: see `portal status`", errInterrupted, client.ErrUnconfirmed)
	case errors.Is(err, context.Canceled):
		return errInterrupted
	case inDoubt:
		return fmt.Errorf("%s: %w: see `portal status`", r.url, err)
	case errors.Is(err, client.ErrUnauthenticated):
		return fmt.Errorf("%s does not accept %s: it is wrong, expired or revoked", r.url, tokenVariable)
	case errors.Is(err, client.ErrForbidden):
		return fmt.Errorf("%s refuses %s, which must be an ADMIN's: %w", r.url, tokenVariable, err)
	case errors.Is(err, client.ErrInvalid):
		return err
	default:
		return fmt.Errorf("cannot use a portal at %s (set by --url or %s): %w", r.url, urlVariable, err)
	}
}

// requiredReason returns --reason, which a lock shows to the public.
func requiredReason(cmd *cobra.Command) (string, error) {
	reason, err := subject(cmd, nil, "reason")
	if err == nil && strings.TrimSpace(reason) == "" {
		return "", usageError(cmd, "--reason must not be empty")
	}
	return reason, err
}
