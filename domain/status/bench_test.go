package status_test

import (
	"fmt"
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func BenchmarkResolve(b *testing.B) {
	for _, size := range []int{10, 500} {
		b.Run(fmt.Sprint(size, " components"), func(b *testing.B) {
			p := newPortal(b, pause("trading"), degrade("api"), window(minute(10), minute(20)))
			for i := len(p.catalog.Components); i < size; i++ {
				p.catalog.Components = append(p.catalog.Components, status.Component{ID: fmt.Sprint("service-", i)})
			}
			p.do(alice, status.Reconcile{})
			b.ReportAllocs()
			for b.Loop() {
				p.view()
			}
		})
	}
}

// crowded returns a view of n scopes with four paths each, of which trading and every other one are paused.
func crowded(n int) (*status.PublicView, status.Routes) {
	view := &status.PublicView{State: status.Degraded}
	routes := status.Routes{Scopes: map[string][]string{}}
	for i := range n {
		id := fmt.Sprint("service-", i)
		if i == n-2 {
			id = "trading"
		}
		view.Scopes = append(view.Scopes, id)
		if i%2 == 0 {
			view.PausedScopes = append(view.PausedScopes, status.PauseView{Scope: id, Label: id})
		}
		routes.Scopes[id] = []string{"/shop/" + id, "/api/v1/accounts/*/" + id, "/legacy/" + id + ".php", "/rpc/" + id}
		routes.Exempt = append(routes.Exempt, "/hooks/"+id)
	}
	return view, routes
}

func BenchmarkNewGate(b *testing.B) {
	for _, scopes := range []int{10, 500} {
		b.Run(fmt.Sprint(scopes, " scopes"), func(b *testing.B) {
			view, routes := crowded(scopes)
			b.ReportAllocs()
			for b.Loop() {
				status.NewGate(view, routes)
			}
		})
	}
}

func BenchmarkRequestGate(b *testing.B) {
	const uuid = "550e8400-e29b-41d4-a716-446655440000"
	open, paused, crowd := newPortal(b).gate(), newPortal(b, pause("trading")).gate(), status.NewGate(crowded(500))
	for _, bb := range []struct {
		name         string
		gate         *status.Gate
		method, path string
	}{
		{"nothing blocked", open, "POST", "/api/v1/trading/orders/42"},
		{"read", paused, "GET", "/api/v1/trading/orders/42"},
		{"write", paused, "POST", "/api/v1/payments/refunds/42"},
		{"long write", paused, "POST", "/api/v1/accounts/01HV3K9QZ8X4M2N7P5R6T0WYBC/refunds?expand=all"},
		{"escaped write", paused, "POST", "/api/v1/payments/refunds/a%20b"},
		{"refused", paused, "POST", "/api/v1/trading/orders/42"},
		{"uuids", paused, "POST", "/api/v1/Customers/" + uuid + "/PaymentMethods/" + uuid + "/Detach"},
		{"file name", paused, "PUT", "/api/v1/documents/" + uuid + "/report.pdf"},
		{"outside ASCII", paused, "PUT", "/wiki/%D0%9C%D0%BE%D1%81%D0%BA%D0%B2%D0%B0"},
		{"escaped slash", paused, "POST", "/projects/acme%2Fshop/issues"},
		{"dot segments", paused, "POST", "/api/v1/payments/../refunds/42"},
		{"write among 500 scopes", crowd, "POST", "/api/v1/payments/refunds/42"},
		{"refused among 500 scopes", crowd, "POST", "/api/v1/trading/orders/42"},
	} {
		b.Run(bb.name, func(b *testing.B) {
			request := status.Request{Method: bb.method, Path: bb.path}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := bb.gate.Allows(request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkJobGate(b *testing.B) {
	open, paused, crowd := newPortal(b).gate(), newPortal(b, pause("trading")).gate(), status.NewGate(crowded(500))
	for _, bb := range []struct {
		name    string
		gate    *status.Gate
		jobType string
	}{
		{"nothing blocked", open, "mail.send"},
		{"mail.send", paused, "mail.send"},
		{"trading.settle", paused, "trading.settle"},
		{"deferred among 500 scopes", crowd, "trading.settle"},
	} {
		b.Run(bb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := bb.gate.Job(status.Job{Type: bb.jobType}, epoch); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
