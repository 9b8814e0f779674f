package auth

import (
	"context"
	"time"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

// manage runs change in a transaction, if the caller may manage accounts.
func (s *Service) manage(ctx context.Context, caller access.Caller, change func(*store.Tx, time.Time) error) error {
	return s.update(ctx, func(tx *store.Tx) error {
		if err := requireManager(tx, caller); err != nil {
			return err
		}
		return change(tx, s.now())
	})
}

// list runs a query and converts its results, if the caller may manage accounts.
func list[Stored, Shown any](
	ctx context.Context, s *Service, caller access.Caller,
	query func(*store.Tx) ([]Stored, error), show func(Stored) Shown,
) ([]Shown, error) {
	stored, err := view(ctx, s, func(tx *store.Tx) ([]Stored, error) {
		if err := requireManager(tx, caller); err != nil {
			return nil, err
		}
		return query(tx)
	})
	var shown []Shown
	for _, item := range stored {
		shown = append(shown, show(item))
	}
	return shown, err
}

// view returns the result of a read.
func view[T any](ctx context.Context, s *Service, read func(*store.Tx) (T, error)) (result T, err error) {
	err = s.store.View(ctx, func(tx *store.Tx) error {
		result, err = read(tx)
		return err
	})
	return result, err
}

// requireManager admits the host and signed-in admins. It admits no API token,
// which could otherwise outlive its expiry by making an account or another token.
// It reads the role again, so an admin who is being removed leaves nothing behind.
func requireManager(tx *store.Tx, caller access.Caller) error {
	if isHost(caller) {
		return nil
	}
	account, err := ownAccount(tx, caller)
	if err != nil {
		return err
	}
	return account.Actor().Require(access.Admin)
}

func ownAccount(tx *store.Tx, caller access.Caller) (store.Account, error) {
	if err := requireOperator(caller); err != nil {
		return store.Account{}, err
	}
	account, err := tx.Account(caller.ID)
	if err == nil && !account.Enrolled() {
		return store.Account{}, badCredential()
	}
	return account, err
}

func requireOperator(caller access.Caller) error {
	if !caller.IsOperator() {
		return fault.New(fault.Forbidden, "This needs a signed-in operator; an API token cannot do it.")
	}
	return nil
}

func isHost(caller access.Caller) bool { return caller.Actor == access.Host() }
