package e2e

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/internal/testenv"
)

func TestTheSignedExampleWorksWithoutAPortal(t *testing.T) {
	t.Parallel()
	url := startInstance(t, "").url + "/orders"
	for _, kind := range []string{"ed25519", "ecdsa-p256"} {
		key := filepath.Join(t.TempDir(), "key")
		output(t, signedCommand(t, "key", "-type", kind, key))
		wantText(t, "an honest request", output(t, signedCommand(t, "send", "-key", key, url)), `request 1: 200 {"receipt"`)
		wantText(t, "forgeries", output(t, signedCommand(t, "send", "-key", key, "-forge", "-n", "60", url)),
			"request 1: 401 invalid signature\n", ": 429 throttled: blocked (Retry-After: ")
	}
}

func TestReleaseCommand(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(paymentsPolicy("enforce", longLevels)))
	admin, token := p.remoteAdmin(), p.serviceToken()
	a, b := startFleet(t, p.url(""), token)
	owner := newSignatory(t, signature.TypeEd25519)
	a.forge(forgerOf(t, owner), 2*forgeriesPerLevel)
	principal := b.waitForLevel("blocked")

	wantText(t, "no principal", admin.exits(1, "release"), "name a principal")
	printed := admin.exits(1, "release", "MCowBQYDK2Vw")
	wantText(t, "a key", printed, "hexadecimal")
	wantNoText(t, "a key", printed, "MCow")
	wantText(t, "an empty source", admin.exits(1, "release", principal, "--source", ""), "must not be empty")
	wantText(t, "an unknown source", admin.exits(1, "release", principal, "--source", "paymints"), "source")
	wantText(t, "a low role", p.remoteHost("PORTAL_TOKEN="+token).exits(1, "release", principal), "ADMIN")
	wantText(t, "another source", admin.succeeds("release", principal, "--source", "default"), "was not throttled")
	wantAnswer(t, "the caller", b.post(owner, "/orders", ""), http.StatusTooManyRequests)
	wantEqual(t, "a release", admin.succeeds("release", principal, "--source", "payments", "--json"), `{"released":["payments"]}`)
}

func TestAReleaseReachesALevelThatThePortalNeverHad(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(paymentsPolicy("enforce", longLevels)))
	admin := p.remoteAdmin()
	a, _ := startFleet(t, p.url(""), p.serviceToken())
	forger := forgerOf(t, newSignatory(t, signature.TypeEd25519))

	p.kill()
	a.forge(forger, 2*forgeriesPerLevel)
	testenv.WaitUntil(t, "the reports are lost", func() bool { return a.metric(droppedReports) >= 4*forgeriesPerLevel })
	p.start()
	wantBlocked(t, a, forger)
	wantText(t, "a release", admin.succeeds("release", a.waitForLevel("blocked")), "was not throttled")
	a.waitForLevel("normal reason=released")
}
