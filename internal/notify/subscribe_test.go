package notify_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/notify"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

const confirmRoute = baseURL + "/subscribe/confirm/"

func visitor(n int) netip.Addr { return netip.AddrFrom4([4]byte{192, 0, 2, byte(n)}) }

func (p *portal) counts() store.SubscriberCounts {
	p.tb.Helper()
	counts, err := p.CountSubscribers(p.tb.Context())
	must(p.tb, err)
	return counts
}

func TestSubscriptionFromRequestToLeaving(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, open storetest.Opener) {
		const address = "Reader@example.test"
		server, ctx := testenv.StartSMTP(t, testenv.SMTPOptions{}), t.Context()
		p := newPortal(t, open, through(server)).run()

		must(t, p.Subscribe(ctx, visitor(1), " Reader@EXAMPLE.test ", []string{"Cache", "api", "api"}))
		link := server.Await(address, 1).Token(confirmRoute)
		wish, err := p.Request(ctx, link)
		must(t, err)
		want(t, "the request", wish, notify.Subscription{Address: address, Components: []string{"api", "cache"}})
		want(t, "the counts before confirming", p.counts(), store.SubscriberCounts{Unconfirmed: 1})
		_, err = p.Subscription(ctx, link)
		wantCode(t, "managing with the link that confirms", err, fault.NotFound)

		confirmed, err := p.Confirm(ctx, link)
		must(t, err)
		_, err = p.Confirm(ctx, link)
		wantCode(t, "confirming twice", err, fault.NotFound)
		want(t, "the counts", p.counts(), store.SubscriberCounts{Confirmed: 1, ByComponent: map[string]int64{"api": 1, "cache": 1}})

		must(t, p.Subscribe(ctx, visitor(2), address, []string{"defi"}))
		link = server.Await(address, 2).Token(confirmRoute)
		current, err := p.Subscription(ctx, confirmed.Token)
		must(t, err)
		want(t, "the subscription after a stranger's request", current, confirmed)
		current, err = p.Confirm(ctx, link)
		must(t, err)
		want(t, "the subscription once that is confirmed", current, notify.Subscription{Address: address, Components: []string{"defi"}, Token: confirmed.Token})

		wantCode(t, "an unknown component", p.ChangeComponents(ctx, confirmed.Token, []string{"nope"}), fault.Invalid)
		must(t, p.ChangeComponents(ctx, confirmed.Token, nil))
		want(t, "the counts after a change", p.counts(), store.SubscriberCounts{Confirmed: 1, Everything: 1})

		must(t, p.Unsubscribe(ctx, confirmed.Token))
		must(t, p.Unsubscribe(ctx, confirmed.Token))
		want(t, "the counts in the end", p.counts(), store.SubscriberCounts{})
		p.settle()
		want(t, "the deliveries that are listed", len(p.deliveries("")), 0)
	})
}

func TestSubscribeFloodsNoMailbox(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	for i, local := range []string{"reader", "READER", "reader+1", "re.ader", "r.e.a.d.e.r+x", "reader"} {
		must(t, p.Subscribe(t.Context(), visitor(i), local+"@example.test", nil))
	}
	p.settle()
	want(t, "the mails", server.Count(), 3)

	p.ahead.Store(int64(notify.RequestLifetime + time.Second))
	_, err := p.Confirm(t.Context(), server.Mails()[0].Token(confirmRoute))
	wantCode(t, "an expired link", err, fault.NotFound)
	must(t, p.Subscribe(t.Context(), visitor(1), "reader@example.test", nil))
	p.settle()
	want(t, "the mails a day later", server.Count(), 4)
}

func TestSubscribeLimitsEachClient(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	for i := range 10 {
		must(t, p.Subscribe(t.Context(), visitor(1), fmt.Sprintf("reader%d@example.test", i), nil))
	}
	wantCode(t, "one more", p.Subscribe(t.Context(), visitor(1), "other@example.test", nil), fault.RateLimited)
	must(t, p.Subscribe(t.Context(), visitor(2), "other@example.test", nil))
}

func TestSubscribeLimitsEachNetwork(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	from := func(network, subnet int) error {
		client := netip.MustParseAddr(fmt.Sprintf("2001:db8:%x:%x::1", network, subnet))
		return p.Subscribe(t.Context(), client, "reader@example.test", nil)
	}
	for subnet := range 50 {
		must(t, from(1, subnet))
	}
	wantCode(t, "one more", from(1, 50), fault.RateLimited)
	must(t, from(2, 0))
}

func TestOnlyUnconfirmedRequestsCountTowardsTheLimitInAll(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	must(t, p.store.Update(t.Context(), func(tx *store.Tx) error {
		ctx, sqlTx := tx.SQL()
		_, err := sqlTx.ExecContext(ctx, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
			INSERT INTO subscription_requests (token_hash, address_hash, mailbox_hash, sealed, expires_at)
			SELECT i, i, i, x'00', '2999-01-01' FROM n`)
		return err
	}))
	wantCode(t, "one more", p.Subscribe(t.Context(), visitor(1), "reader@example.test", nil), fault.RateLimited)
	must(t, p.store.Update(t.Context(), func(tx *store.Tx) error { return tx.CloseSubscriptionRequests("1") }))
	must(t, p.Subscribe(t.Context(), visitor(1), "reader@example.test", nil))
}

func TestConfirmationNamesTheAddressAndAFewComponents(t *testing.T) {
	t.Parallel()
	server := testenv.StartSMTP(t, testenv.SMTPOptions{})
	p := startPortal(t, through(server))
	p.setup.Catalog = new(status.Catalog)
	var ids []string
	for i := range 500 {
		ids = append(ids, fmt.Sprint("node", i))
		p.setup.Catalog.Components = append(p.setup.Catalog.Components, status.Component{ID: ids[i], Label: fmt.Sprint("Node ", i), Group: "Europe"})
	}
	p.Reconfigure(t.Context(), p.setup)
	must(t, p.Subscribe(t.Context(), visitor(1), "reader@example.test", ids))
	wantText(t, server.Await("reader@example.test", 1).Text, "Address: reader@example.test", "Updates on: Europe: Node 0, ", "Node 11 and 488 more")
}

func TestAWaitingConfirmationCountsAsMail(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	must(t, p.Subscribe(t.Context(), visitor(1), "reader@example.test", nil))
	channels, err := p.Channels(t.Context())
	must(t, err)
	want(t, "the channels", channels, []notify.Channel{{ID: notify.Email, Name: "Subscribers", Type: notify.Email, Pending: 1}})
}

func TestSubscribeRefusesWhatIsNoAddress(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	for _, typed := range []string{
		"", "reader", "reader@", "@example.test", "reader@localhost", "reader@example.test.", "a@b@example.test", "a..b@example.test",
		"Reader <reader@example.test>", "a@example.test, b@example.test", "a@example.test\r\nBcc: b@example.test", "a\n@example.test",
		`"a"@example.test`, "a%b.test@example.test", "a@[192.0.2.1]", "=?utf-8?q?a?=@example.test", strings.Repeat("a", 65) + "@example.test",
	} {
		wantCode(t, typed, p.Subscribe(t.Context(), visitor(1), typed, nil), fault.Invalid)
	}
	must(t, p.Subscribe(t.Context(), visitor(1), "o'neil+status@bücher.example", nil))
}

func TestRemoveSubscriber(t *testing.T) {
	t.Parallel()
	p := newPortal(t, storetest.SQLite(t), through(testenv.StartSMTP(t, testenv.SMTPOptions{})))
	address := p.enlist(2)[0]
	must(t, p.RemoveSubscriber(t.Context(), admin, strings.ToUpper(address)))
	wantCode(t, "removing twice", p.RemoveSubscriber(t.Context(), admin, address), fault.NotFound)
	want(t, "the subscribers left", p.counts().Confirmed, 1)
	want(t, "the audit trail", p.audited(), []string{"subscriber.remove"})
}

func (p *portal) audited() (actions []string) {
	p.tb.Helper()
	must(p.tb, p.store.View(p.tb.Context(), func(tx *store.Tx) error {
		entries, err := tx.Audit(store.Page{Size: 1})
		for _, entry := range entries {
			actions = append(actions, entry.Action)
		}
		return err
	}))
	return actions
}
