package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/jobs"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/vault"
	"github.com/statusportal/portal/views"
)

func TestAKillInTheMiddleOfSendingLosesNoNotice(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, with setup) {
		const subscribers, killAt, batch = 140, 80, 64
		var untilKill atomic.Int64
		untilKill.Store(subscribers + killAt)
		killed := make(chan struct{})
		release := sync.OnceFunc(func() { close(killed) })
		mails := testenv.StartSMTP(t, testenv.SMTPOptions{User: "portal", Password: "hush/hush/hush", Answer: func(string) int {
			if untilKill.Add(-1) < 0 {
				<-killed
			}
			return 0
		}})
		hookIDs := make(chan string, 10)
		hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			_, _ = io.Copy(io.Discard, request.Body)
			hookIDs <- request.Header.Get("Webhook-Id")
			<-killed
		}))
		t.Cleanup(hook.Close)
		t.Cleanup(release)

		with.files = map[string]string{"portal.yaml": `{email: {url: "${SMTP_URL}", from: status@example.test}, notify: [{type: webhook, url: "${HOOK_URL}"}]}`}
		with.env = []string{
			"PORTAL_SECRET_KEY=" + rand.Text() + rand.Text(),
			"SMTP_URL=smtp://portal:hush%2Fhush%2Fhush@" + mails.Host + ":" + mails.Port,
			"HOOK_URL=" + hook.URL + "/quietly",
		}
		p := startPortal(t, with)
		addresses := p.subscribeMany(mails, subscribers)

		opened := p.asAdmin(http.MethodPost, "/incidents", fields{"title": "Slow", "message": "We sign in with hush/hush/hush again.", "impact": "minor"})
		wantAnswer(t, "opening an incident", opened, http.StatusCreated)
		testenv.WaitUntil(t, "both are in the middle of sending", func() bool { return untilKill.Load() < 0 && len(hookIDs) == 1 })
		p.kill()
		release()
		p.start()

		testenv.WaitUntil(t, "the webhook has both events", func() bool { return len(hookIDs) == 3 })
		wantEqual(t, "the id of the webhook that was cut off", <-hookIDs, <-hookIDs)
		for _, address := range addresses {
			notice := mails.Await(address, 2)
			for _, repeat := range mails.MailsTo(address)[2:] {
				wantEqual(t, "a repeat's Message-ID", repeat.Header.Get("Message-Id"), notice.Header.Get("Message-Id"))
			}
		}
		if repeats := mails.Count() - 2*subscribers; repeats > batch {
			t.Errorf("%d mails were repeated, which is more than a batch", repeats)
		}

		first := mails.MailsTo(addresses[0])
		wantNoText(t, "the mail", first[1].Text, "hush")
		private := []string{"hush", "quietly", "reader0@", first[0].Token("/subscribe/confirm/"), first[1].Token("/unsubscribe/")}
		wantNoText(t, "the database", p.stored(), private...)
		wantNoText(t, "the log", p.log(), private...)
	})
}

// subscribeMany subscribes and confirms through the portal's database, as another replica would.
func (p *portal) subscribeMany(mails *testenv.SMTP, count int) (addresses []string) {
	t := p.t
	t.Helper()
	open, location := store.OpenSQLite, p.path("data/portal.db")
	if p.postgres != "" {
		open, location = store.OpenPostgres, p.postgres
	}
	db, err := open(location)
	must(t, err)
	defer db.Close()
	lookupEnv := func(name string) (string, bool) {
		for _, variable := range slices.Backward(p.env) {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value, true
			}
		}
		return "", false
	}
	key, _ := lookupEnv(config.SecretKeyVariable)
	keys, err := vault.New(key)
	must(t, err)
	cfg, err := config.Load(p.path("portal.yaml"), lookupEnv)
	must(t, err)
	runner, err := jobs.New(jobs.Options{Store: db, Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	notifier, err := notify.New(notify.Options{
		Store: db, Jobs: runner, Vault: keys,
		Setup: notify.Setup{Notices: cfg.Notices, Catalog: cfg.Catalog, Site: &views.Site{Base: new(url.URL)}},
	})
	must(t, err)

	for i := range count {
		addresses = append(addresses, fmt.Sprintf("reader%d@example.test", i))
		must(t, notifier.Subscribe(t.Context(), netip.AddrFrom4([4]byte{198, 18, byte(i), 1}), addresses[i], nil))
	}
	for _, address := range addresses {
		_, err := notifier.Confirm(t.Context(), mails.Await(address, 1).Token("/subscribe/confirm/"))
		must(t, err)
	}
	return addresses
}
