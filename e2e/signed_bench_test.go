package e2e

import (
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/domain/signature"
	"github.com/statusportal/portal/internal/testenv"
)

// BenchmarkABlockReachesTheFleet times the way from the forgery that earns a
// block on one instance to the first refusal on another.
func BenchmarkABlockReachesTheFleet(b *testing.B) {
	folder, address := b.TempDir(), testenv.ReserveAddress(b)
	policy := paymentsPolicy("enforce", longLevels)
	must(b, os.WriteFile(filepath.Join(folder, "portal.yaml"), []byte(policy), 0o600))
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Env = folder, []string{"PORTAL_LISTEN=" + address}
		return cmd
	}
	testenv.StartProcess(b, command("serve")).WaitForOutput("msg=serving")
	token, err := command("token", "create", "--name", "fleet", "--role", "SERVICE").Output()
	must(b, err)
	first, second := startFleet(b, "http://"+address, strings.TrimSpace(string(token)))

	var total, worst time.Duration
	blocks := 0
	for b.Loop() {
		time.Sleep(rand.N(250 * time.Millisecond)) // out of step with the polls
		owner := newSignatory(b, signature.TypeEd25519)
		first.forge(forgerOf(b, owner), 2*forgeriesPerLevel)
		blockedAt := time.Now()
		for blocks++; strings.Count(second.Output(), "level=blocked") < blocks && time.Since(blockedAt) < testenv.Patience; {
			time.Sleep(time.Millisecond)
		}
		if got := second.post(owner, "/orders", ""); got.code != http.StatusTooManyRequests {
			b.Fatalf("the second instance answers %d", got.code)
		}
		delay := time.Since(blockedAt)
		total, worst = total+delay, max(worst, delay)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total.Seconds()*1000/float64(blocks), "mean-ms")
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}
