// Signed is an example service that verifies signed requests and throttles
// those who forge them, alone or as one of a portal's fleet.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		log.Fatal("signed: ", err)
	}
}

func run(ctx context.Context, args []string) error {
	commands := map[string]func(context.Context, []string) error{"serve": serve, "key": makeKey, "send": send}
	if len(args) == 0 || commands[args[0]] == nil {
		return errors.New("name a command: serve, key or send")
	}
	return commands[args[0]](ctx, args[1:])
}
