package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestRetentionFollowsTheConfiguration(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, database setup) {
		database.files = map[string]string{"portal.yaml": "retention: {failedSignIns: 2}"}
		p := startPortal(t, database)
		console := p.signIn(p.addOperator("ada@example.com", "ADMIN"))
		waitForFailures := func(want int) {
			t.Helper()
			testenv.WaitUntil(t, "failed sign-ins are deleted", func() bool {
				return strings.Count(console.get("/console/audit").body, "anonymous") <= want
			})
			wantEqual(t, "the failures kept", strings.Count(console.get("/console/audit").body, "anonymous"), want)
		}
		for range 3 {
			wantAnswer(t, "a guess", p.ask("", http.MethodPost, "/auth/login", fields{"email": "eve@example.com", "password": "x", "code": "1"}), 401)
		}

		p.restart()
		waitForFailures(2)
		p.writeFile("portal.yaml", "retention: {failedSignIns: 1}")
		waitForFailures(1)
	})
}
