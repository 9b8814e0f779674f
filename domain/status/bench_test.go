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

func BenchmarkRequestGate(b *testing.B) {
	open, paused := newPortal(b).gate(), newPortal(b, pause("trading")).gate()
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
	gate := newPortal(b, pause("trading")).gate()
	for _, jobType := range []string{"mail.send", "trading.settle"} {
		b.Run(jobType, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := gate.Job(status.Job{Type: jobType}, epoch); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
