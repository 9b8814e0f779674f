package auth_test

import (
	"crypto/rand"
	"slices"
	"testing"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/store"
)

func TestAddUserChecksItsInput(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		must(t, errOf(p.AddUser(t.Context(), host(), " Bo@Example.com ", " admin", rand.Text()[:12])))
		p.addUser("ada@example.com", access.Maintainer)
		wantField(t, errOf(p.AddUser(t.Context(), host(), "BO@example.com", access.Admin, rand.Text())), "email")
		wantField(t, errOf(p.AddUser(t.Context(), host(), "cy@example.com", "", rand.Text())), "role")
		wantField(t, errOf(p.AddUser(t.Context(), host(), "cy@example.com", access.Admin, rand.Text()[:11])), "password")

		must(t, p.options.Store.View(t.Context(), func(tx *store.Tx) error {
			got, err := tx.OperatorAddresses()
			if want := []string{"ada@example.com", "bo@example.com"}; !slices.Equal(got, want) {
				t.Errorf("OperatorAddresses() = %v, want %v", got, want)
			}
			return err
		}))
	})
}

func TestOnlyASignedInAdminOrTheHostManagesAccounts(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ctx := t.Context()
		ada := p.addUser("ada@example.com", access.Admin)
		maintainer := p.addUser("bo@example.com", access.Maintainer)
		demoted, removed := p.addUser("cy@example.com", access.Admin), p.addUser("di@example.com", access.Admin)
		must(t, p.SetRole(ctx, host(), demoted.ID, access.Maintainer))
		must(t, p.RemoveUser(ctx, host(), removed.ID))
		token, err := p.Authenticate(ctx, p.token("ci", access.Admin, 0))
		must(t, err)
		p.invite(host(), "ed@example.com")
		entries := len(p.trail())

		for caller, want := range map[access.Caller]fault.Code{
			{}:                fault.Forbidden,
			{Actor: token}:    fault.Forbidden,
			maintainer.Caller: fault.Forbidden,
			demoted.Caller:    fault.Forbidden, // These two still claim to be admins.
			removed.Caller:    fault.Unauthenticated,
		} {
			wantCode(t, errOf(p.Users(ctx, caller)), want)
			wantCode(t, p.SetRole(ctx, caller, maintainer.ID, access.Admin), want)
			wantCode(t, p.RemoveUser(ctx, caller, maintainer.ID), want)
			wantCode(t, errOf(p.ResetLink(ctx, caller, ada.ID)), want)
			wantCode(t, errOf(p.Invite(ctx, caller, "flo@example.com", access.Admin)), want)
			wantCode(t, errOf(p.Invitations(ctx, caller)), want)
			wantCode(t, p.RevokeInvitation(ctx, caller, "ed@example.com"), want)
			wantCode(t, p.createToken(caller, "more", access.Service, 0), want)
			wantCode(t, errOf(p.Tokens(ctx, caller)), want)
			wantCode(t, p.RevokeToken(ctx, caller, "ci"), want)
		}
		wantCode(t, errOf(p.AddUser(ctx, ada.Caller, "flo@example.com", access.Admin, rand.Text())), fault.Forbidden)
		wantCode(t, errOf(p.ResetUser(ctx, ada.Caller, maintainer.ID, rand.Text())), fault.Forbidden)
		wantCode(t, errOf(p.Audit(ctx, maintainer.Caller, store.Page{Size: 1})), fault.Forbidden)
		if got := p.trail()[entries:]; len(got) != 0 {
			t.Errorf("refused calls wrote %v", got)
		}
	})
}

func TestANewRoleTakesEffectAtOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada, bo := p.addUser("ada@example.com", access.Admin), p.addUser("bo@example.com", access.Admin)
		adas, bos, link := p.signIn(ada), p.signIn(bo), p.invite(bo.Caller, "cy@example.com")

		must(t, p.SetRole(t.Context(), ada.Caller, bo.ID, access.Admin))
		must(t, errOf(p.Enrolment(t.Context(), link)))

		must(t, p.replica().SetRole(t.Context(), ada.Caller, " BO@example.com", "maintainer"))
		bo.Role = access.Maintainer
		p.wantSignedIn(bos, bo.Actor)
		p.wantSignedIn(adas, ada.Actor)
		wantCode(t, errOf(p.Enrolment(t.Context(), link)), fault.NotFound)
		wantField(t, p.SetRole(t.Context(), ada.Caller, bo.ID, "root"), "role")
		wantCode(t, p.SetRole(t.Context(), ada.Caller, "\x00", access.Admin), fault.NotFound)
	})
}

func TestRemovalAndResetLeaveNoWayIn(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		other, ada := p.replica(), p.addUser("ada@example.com", access.Admin)
		adas, adasLink := p.signIn(ada), p.invite(ada.Caller, "kept@example.com")
		for email, end := range map[string]func(id string) error{
			"removed@example.com": func(id string) error { return other.RemoveUser(t.Context(), ada.Caller, id) },
			"console@example.com": func(id string) error { return errOf(other.ResetLink(t.Context(), ada.Caller, id)) },
			"host@example.com":    func(id string) error { return errOf(other.ResetUser(t.Context(), host(), id, rand.Text())) },
		} {
			admin := p.addUser(email, access.Admin)
			in, link := p.signIn(admin), p.invite(admin.Caller, "friend@example.com")
			must(t, end(admin.ID))
			p.wantSignedOut(in)
			wantCode(t, errOf(p.Enrolment(t.Context(), link)), fault.NotFound)
			wantCode(t, p.try(p.attempt(admin)), fault.Unauthenticated)
		}
		p.wantSignedIn(adas, ada.Actor)
		must(t, errOf(p.Enrolment(t.Context(), adasLink)))
	})
}

func TestAResetOnTheHostReplacesEveryFactorAndReopens(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		old := p.addUser("ada@example.com", access.Admin)
		p.guess(old, 10)
		ada := operator{Caller: old.Caller, password: rand.Text()}
		var err error
		ada.SecondFactor, err = p.ResetUser(t.Context(), host(), "Ada@example.com", ada.password)
		must(t, err)

		wantCode(t, p.try(ada.withCode(p.code(old.Key, 0))), fault.Unauthenticated)
		wantCode(t, p.try(ada.withCode(old.RecoveryCodes[0])), fault.Unauthenticated)
		p.wantSignedIn(p.signIn(ada), old.Actor)
	})
}

func TestAResetLinkRestoresTheSameAccount(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada, old := p.addUser("ada@example.com", access.Admin), p.addUser("bo@example.com", access.Admin)
		wantCode(t, errOf(p.ResetLink(t.Context(), ada.Caller, ada.ID)), fault.Conflict)
		link, err := p.ResetLink(t.Context(), ada.Caller, old.ID)
		must(t, err)
		must(t, p.SetRole(t.Context(), ada.Caller, old.ID, access.Maintainer))
		if shown, err := p.Enrolment(t.Context(), link); err != nil || shown.Role != access.Maintainer || p.user(old.Name).Enrolled {
			t.Errorf("Enrolment() = %v, %v, want the new role and an account that is not enrolled", shown.Role, err)
		}

		bo, _ := p.enrol(link, "")
		p.wantSignedIn(p.signIn(bo), access.Actor{ID: old.ID, Name: old.Name, Role: access.Maintainer})

		link, err = p.ResetLink(t.Context(), ada.Caller, old.ID)
		must(t, err)
		must(t, p.RemoveUser(t.Context(), ada.Caller, old.ID))
		wantCode(t, errOf(p.Enrolment(t.Context(), link)), fault.NotFound)
		if p.addUser(old.Name, access.Admin).ID == old.ID {
			t.Error("an id was reused")
		}
	})
}

func TestTheConsoleKeepsItsLastAdmin(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		admins := []operator{p.addUser("ada@example.com", access.Admin), p.addUser("bo@example.com", access.Admin)}
		reset := p.addUser("cy@example.com", access.Admin)
		must(t, errOf(p.ResetLink(t.Context(), host(), reset.ID))) // Who cannot sign in does not count.

		won := race(t, 2, fault.Conflict, func(i int) error {
			return p.SetRole(t.Context(), admins[i].Caller, admins[i].ID, access.Maintainer)
		})
		if won != 1 {
			t.Fatalf("%d of 2 admins stepped down, want 1", won)
		}
		last := admins[slices.IndexFunc(admins, func(o operator) bool { return p.user(o.Name).Role == access.Admin })]
		wantCode(t, p.RemoveUser(t.Context(), last.Caller, last.ID), fault.Conflict)
		must(t, p.RemoveUser(t.Context(), host(), last.ID))
	})
}
