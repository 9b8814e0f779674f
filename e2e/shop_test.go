package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/browser"
)

// startExampleShop builds and runs the example beside a portal, with its temporary files in a folder.
func startExampleShop(t *testing.T, p *portal, folder string) (process *testenv.Process, url string) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "shop")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", program, "./examples/shop")
	build.Dir, build.Env = moduleRoot, append(os.Environ(), "CGO_ENABLED=0")
	output(t, build)

	cmd := exec.Command(program, "-listen", "127.0.0.1:0", "-portal", p.url(""))
	cmd.Env = []string{"TMPDIR=" + folder}
	process = testenv.StartProcess(t, cmd)
	return process, process.WaitForOutput(`open at (\S+)/\n`)
}

func TestShopDoesWhatThePageSays(t *testing.T) {
	t.Parallel()
	p, folder := startPortal(t, setup{}), t.TempDir()
	process, url := startExampleShop(t, p, folder)
	waitForShop := func(state string) {
		t.Helper()
		testenv.WaitUntil(t, "the shop knows that it is "+state, func() bool {
			got, err := send(t.Context(), http.MethodGet, url+"/api/orders", "", nil)
			return err == nil && got.header.Get("X-Trellis-System-Status") == state
		})
	}
	customer := site{browser.Start(t), t}
	customer.Visit(url)
	customer.ClickButton("Buy now")
	customer.WaitForText("Order 1 · Night Shift Paid")

	p.change("/pause-control/activate", fields{"scope": "payments", "reason": "Cards are declined."})
	customer.waitForBanner("Cards are declined.")
	wantEqual(t, "what is disabled", customer.disabled(), "buy")
	waitForShop("paused")
	refusal, err := send(t.Context(), http.MethodPost, url+"/api/payments", "", nil)
	must(t, err)
	wantEqual(t, "the answer to an order", refusal.code, http.StatusServiceUnavailable)
	audit(customer.Browser)

	p.change("/pause-control/resume", fields{"scope": "payments"})
	customer.waitForNoBanner("operational")
	waitForShop("operational")
	customer.ClickButton("Buy now")
	customer.WaitForText("Order 2 · Night Shift Paid")
	wantEqual(t, "the orders", customer.Count("#orders li"), 2)

	wantEqual(t, "the exit code", process.Stop(syscall.SIGINT), 0)
	left, err := os.ReadDir(folder)
	must(t, err)
	wantEqual(t, "the temporary files that are left", len(left), 0)
}
