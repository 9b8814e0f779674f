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
	gate := newPortal(b, pause("trading")).gate()
	for _, bb := range []struct{ name, method, path string }{
		{"read", "GET", "/api/v1/trading/orders/42"},
		{"write", "POST", "/api/v1/payments/refunds/42"},
		{"escaped write", "POST", "/api/v1/payments/refunds/a%20b"},
		{"refusal", "POST", "/api/v1/trading/orders/42"},
	} {
		b.Run(bb.name, func(b *testing.B) {
			request := status.Request{Method: bb.method, Path: bb.path}
			b.ReportAllocs()
			for b.Loop() {
				if verdict, _ := gate.Request(request); !verdict.Allowed {
					gate.Refusal(request, epoch)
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
