package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/examples/signed/envelope"
)

// send makes signed requests, and prints each answer whose status differs from the one before.
func send(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("send", flag.ExitOnError)
	keyFile := flags.String("key", "", "`file` of the key that the requests name")
	forge := flags.Bool("forge", false, "sign with another key than the one named")
	count := flags.Int("n", 1, "`number` of requests")
	body := flags.String("body", "", "`text` to send")
	if err := flags.Parse(args); err != nil || flags.NArg() != 1 || *keyFile == "" {
		return errors.New("usage: signed send -key FILE [-forge] [-n NUMBER] [-body TEXT] URL")
	}
	id, signer, err := readSigner(*keyFile)
	if err == nil && *forge {
		_, signer, err = newSigner(id.Type())
	}
	if err != nil {
		return err
	}

	previous := 0
	for i := range *count {
		code, answer, err := post(ctx, flags.Arg(0), *body, id, signer)
		if err != nil {
			return err
		}
		if code != previous {
			fmt.Printf("request %d: %d %s\n", i+1, code, answer)
		}
		previous = code
	}
	return nil
}

func post(ctx context.Context, url, body string, id signature.Identity, signer signature.Signer) (code int, answer string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := envelope.NewRequest(ctx, url, []byte(body), id, signer)
	if err != nil {
		return 0, "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	answer = strings.TrimSpace(string(text))
	if wait := response.Header.Get("Retry-After"); wait != "" {
		answer += " (Retry-After: " + wait + ")"
	}
	return response.StatusCode, answer, err
}
