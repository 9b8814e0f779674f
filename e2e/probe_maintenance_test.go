package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/testenv"
)

func TestAProbeThatFailsInMaintenanceShowsAsMaintenanceAndIsNamedNowhere(t *testing.T) {
	t.Parallel()
	const reader = "reader@example.com"
	inbox, token := testenv.StartSMTP(t, testenv.SMTPOptions{}), rand.Text()[:12]
	_, port, _ := strings.Cut(testenv.ReserveAddress(t), ":")
	p := startPortal(t, configured(`
email: {url: "${SMTP_URL}", from: status@example.com}
components: [{id: api}]
dependencies: [{id: web, component: api, target: "${WEB_URL}", critical: true, failAfter: 1}]
`, "SMTP_URL="+inbox.URL(), "WEB_URL=http://localhost:"+port+"/health?token="+token))
	v := newVisitor(t, p.url(""), nil)
	v.post("/subscribe", url.Values{"email": {reader}})
	v.post("/subscribe/confirm/"+inbox.Await(reader, 1).Token("/subscribe/confirm/"), nil)
	p.waitForImpact("api", status.MajorOutage)
	p.change("/status/maintenance", fields{"reason": "New disks"})

	wantEqual(t, "the component in the API", p.publicView().Components["api"].State, status.Maintenance)
	wantAnswer(t, "Statuspage's API", p.get("/api/v2/components.json"), http.StatusOK, "under_maintenance")
	_, row, _ := strings.Cut(p.get("/").body, `id="component-api"`)
	row, _, _ = strings.Cut(row, "</div>")
	for where, text := range map[string]string{"the badge": p.get("/badge/api.svg").body, "the component's row": row} {
		wantText(t, where, strings.ToLower(text), "maintenance")
	}

	p.change("/status/maintenance/clear", fields{})
	inbox.Await(reader, 3)
	public := fmt.Sprint(inbox.Mails(), v.crawl("/", "/badge/api.svg", "/api/v2/summary.json"))
	wantText(t, "the mail and the feed", public, "New disks", "<feed")
	wantNoText(t, "what the public sees", public, token, "localhost:", ":"+port+"/", ":"+port+":")
}
