package notify_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/internal/store/storetest"
	"github.com/statusportal/portal/internal/testenv"
)

// BenchmarkUpdateTo100000Subscribers is the time until an update is acknowledged, while mail is going out.
func BenchmarkUpdateTo100000Subscribers(b *testing.B) {
	p := newPortal(b, storetest.SQLite(b), through(testenv.StartSMTP(b, testenv.SMTPOptions{CountOnly: true})))
	p.enlist(100_000)
	p.run()
	id := p.open("Slow")
	for i := 1; b.Loop(); i++ {
		if i%(incident.MaxUpdates/2) == 0 {
			id = p.open("Slow again")
		}
		p.update(id, "monitoring", "Update "+strconv.Itoa(i))
	}
}

// BenchmarkMailFanOut is one update to 5,000 subscribers, with the server in the same process.
func BenchmarkMailFanOut(b *testing.B) {
	server := testenv.StartSMTP(b, testenv.SMTPOptions{CountOnly: true})
	p := startPortal(b, through(server))
	p.enlist(5000)
	for i := 0; b.Loop(); i++ {
		p.update(p.openQuietly(), "resolved", "**Fixed.** Requests are as fast as before. Round "+strconv.Itoa(i))
		for len(p.deliveries(store.DeliveryPending)) > 0 {
			time.Sleep(10 * time.Millisecond)
		}
	}
	b.ReportMetric(float64(server.Count())/b.Elapsed().Seconds(), "mails/s")
}
