package auth_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/auth"
)

func (p *portal) setupLink() string {
	p.t.Helper()
	link, err := p.SetupLink(p.t.Context())
	must(p.t, err)
	return link
}

func TestTheSetupLinkEnrolsTheFirstAdmin(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		if users, err := p.Users(t.Context(), host()); err != nil || len(users) != 0 {
			t.Fatalf("Users() = %v, %v, want no default account", users, err)
		}
		link := p.setupLink()
		shown, err := p.Enrolment(t.Context(), link)
		must(t, err)
		key, err := otp.NewKeyFromURL(shown.Key.URI)
		must(t, err)
		if shown.Email != "" || shown.Role != access.Admin || key.Secret() != shown.Key.Secret || key.Issuer() != "Acme Status" {
			t.Errorf("Enrolment() = %+v", shown)
		}
		if again, err := p.replica().Enrolment(t.Context(), link); err != nil || again != shown || len(p.trail()) != 0 {
			t.Errorf("a reload shows %+v, %v, or has written something", again, err)
		}

		ada, session := p.enrol(link, " Ada@Example.com ")
		want := access.Actor{ID: ada.ID, Name: "ada@example.com", Role: access.Admin}
		if got, err := p.Resume(t.Context(), session, true); err != nil || got != want || !got.IsOperator() || got.IsToken() {
			t.Errorf("Resume() = %v, %v, want the operator %v", got, err, want)
		}
		if codes := slices.Compact(slices.Sorted(slices.Values(ada.RecoveryCodes))); len(codes) != 10 {
			t.Errorf("got %d distinct recovery codes, want 10", len(codes))
		}
		wantCode(t, p.try(ada.withCode(p.code(ada.Key, 0))), fault.Unauthenticated) // Enrolment spent it.
		must(t, p.try(p.attempt(ada)))
		wantCode(t, errOf(p.Enrolment(t.Context(), link)), fault.NotFound)
		if p.setupLink() != "" {
			t.Error("there is a set-up link although an operator exists")
		}
	})
}

func TestSetupLinksDieForGoodWithTheFirstOperator(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		link := p.setupLink()
		ada := p.addUser("ada@example.com", access.Maintainer)
		must(t, p.RemoveUser(t.Context(), host(), ada.ID))
		wantCode(t, errOf(p.Enrolment(t.Context(), link)), fault.NotFound)
		must(t, errOf(p.Enrolment(t.Context(), p.setupLink())))
	})
}

func TestOnlyOneOfManyEnrolmentsWins(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		replicas := []*portal{p, p.replica()}
		links := []string{p.setupLink(), p.setupLink()}
		forms := make([]auth.Attempt, 8)
		for i := range forms {
			forms[i], _ = p.form(links[i%2], fmt.Sprintf("admin%d@example.com", i))
		}
		won := race(t, len(forms), fault.NotFound, func(i int) error {
			return errOf(replicas[i/4].Enrol(t.Context(), links[i%2], forms[i]))
		})
		if won != 1 {
			t.Errorf("%d enrolments won, want 1", won)
		}
	})
}

func TestLinksExpire(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		for lifetime, newLink := range map[time.Duration]func() string{
			auth.SetupLinkLifetime:  p.setupLink,
			auth.InvitationLifetime: func() string { return p.invite(host(), "bo@example.com") },
		} {
			link := newLink()
			p.advance(lifetime - time.Millisecond)
			form, _ := p.form(link, "bo@example.com")
			p.advance(time.Millisecond)
			wantCode(t, errOf(p.Enrol(t.Context(), link, form)), fault.NotFound)
		}
	})
}

func TestABadFormNamesItsFieldAndKeepsTheLink(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		link := p.setupLink()
		good, key := p.form(link, "ada@example.com")
		for _, test := range []struct{ field, email, password, code string }{
			{"email", "", good.Password, good.Code},
			{"email", "ada", good.Password, good.Code},
			{"email", "Ada <ada@example.com>", good.Password, good.Code},
			{"email", "ada\x00@example.com", good.Password, good.Code},
			{"email", "ada\xff@example.com", good.Password, good.Code},
			{"email", "ada\u202e@example.com", good.Password, good.Code},
			{"email", strings.Repeat("a", 250) + "@example.com", good.Password, good.Code},
			{"password", good.Email, strings.Repeat("é", 11), good.Code},
			{"password", good.Email, strings.Repeat("a", 1025), good.Code},
			{"code", good.Email, good.Password, ""},
			{"code", good.Email, good.Password, p.wrongCode(key)},
		} {
			form := auth.Attempt{Email: test.email, Password: test.password, Code: test.code}
			wantField(t, errOf(p.Enrol(t.Context(), link, form)), test.field)
		}
		good.Password = strings.Repeat("é", 1024)
		must(t, errOf(p.Enrol(t.Context(), link, good)))
	})
}

func TestAnInvitationFixesAddressAndRole(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		ada := p.addUser("ada@example.com", access.Admin)
		link, err := p.Invite(t.Context(), ada.Caller, " BO@example.com", " maintainer ")
		must(t, err)
		pending, err := p.Invitations(t.Context(), ada.Caller)
		must(t, err)
		if len(pending) != 1 || pending[0].Email != "bo@example.com" || pending[0].CreatedBy != ada.Name {
			t.Errorf("Invitations() = %+v", pending)
		}
		if bo, _ := p.enrol(link, "other@example.com"); bo.Name != "bo@example.com" || bo.Role != access.Maintainer {
			t.Errorf("enrolled %v", bo.Actor)
		}
		if pending, err := p.Invitations(t.Context(), ada.Caller); err != nil || len(pending) != 0 {
			t.Errorf("Invitations() after enrolment = %v, %v", pending, err)
		}
		wantCode(t, errOf(p.Invite(t.Context(), ada.Caller, "Bo@example.com", access.Admin)), fault.Conflict)
		wantField(t, errOf(p.Invite(t.Context(), ada.Caller, "cy@example.com", "OWNER")), "role")
		wantField(t, errOf(p.Invite(t.Context(), ada.Caller, "", access.Admin)), "email")
	})
}

func TestAnInvitationDiesWhenReplacedRevokedOrOvertaken(t *testing.T) {
	eachDatabase(t, func(t *testing.T, p *portal) {
		replaced := p.invite(host(), "bo@example.com")
		revoked := p.invite(host(), "bo@example.com")
		wantCode(t, errOf(p.Enrolment(t.Context(), replaced)), fault.NotFound)

		pending, err := p.Invitations(t.Context(), host())
		must(t, err)
		must(t, p.RevokeInvitation(t.Context(), host(), pending[0].ID))
		wantCode(t, errOf(p.Enrolment(t.Context(), revoked)), fault.NotFound)
		wantCode(t, p.RevokeInvitation(t.Context(), host(), pending[0].ID), fault.NotFound)

		overtaken := p.invite(host(), "bo@example.com")
		p.addUser("bo@example.com", access.Admin)
		wantCode(t, errOf(p.Enrolment(t.Context(), overtaken)), fault.NotFound)
	})
}
