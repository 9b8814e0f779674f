package e2e

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/statusportal/portal/domain/status"
)

const shopCatalog = `
environment: ${STAGE}
scopes:
  - {id: checkout, label: Checkout, impact: high}
  - {id: bulk-exports, impact: low}
components:
  - {id: storefront, group: Shop}
  - {id: till, label: Till, group: Shop, scope: checkout}
`

func startShop(t *testing.T) *portal {
	t.Helper()
	return startPortal(t, setup{files: map[string]string{"portal.yaml": shopCatalog}, env: []string{"STAGE=staging"}})
}

func TestPublicStatusFollowsACustomCatalog(t *testing.T) {
	t.Parallel()
	p := startShop(t)
	wantEqual(t, "the components", slices.Sorted(maps.Keys(p.publicView().Components)), []string{"storefront", "till"})

	refused := p.asAdmin(http.MethodPost, "/pause-control/activate", fields{"scope": "trading", "reason": "A break."})
	wantEqual(t, "the code for a built-in scope", refused.code, http.StatusUnprocessableEntity)
	wantText(t, "the refusal", refused.body, "scope", "checkout", "bulk-exports")

	view := p.change("/pause-control/activate", fields{"scope": "bulk-exports", "reason": "A break."})
	wantEqual(t, "the state with a low-impact pause", view.State, status.Degraded)
	wantEqual(t, "the capabilities", view.Capabilities, map[string]bool{
		"readOnly": false, "backgroundJobsProcessing": true, "checkoutEnabled": true, "bulkExportsEnabled": false,
	})

	view = p.change("/pause-control/activate", fields{"scope": "checkout", "reason": "A break."})
	wantEqual(t, "the state with a high-impact pause", view.State, status.Paused)
	wantEqual(t, "the till", view.Components["till"].State, status.Paused)
	wantEqual(t, "the storefront", view.Components["storefront"].State, status.Operational)
	wantEqual(t, "the environment", view.ActivePauses[0].Environment, "staging")

	page := p.get("/").body
	wantText(t, "the page", page, "Shop", "Storefront", "Till", "Bulk exports")
	wantNoText(t, "the page", page, "Trading")
}

// An edit of portal.yaml must neither lift a lock nor leave one that nobody can lift.
func TestPublicStatusKeepsThePauseOfARemovedScope(t *testing.T) {
	t.Parallel()
	p := startShop(t)
	p.change("/pause-control/activate", fields{"scope": "checkout", "reason": "Cards are declined."})

	p.writeFile("portal.yaml", "scopes: [{id: search}]\ncomponents: [{id: storefront}]\n")
	p.restart()

	view := p.publicView()
	wantEqual(t, "the state", view.State, status.Paused)
	pause, _ := view.Pause("checkout")
	wantEqual(t, "the pause's reason", pause.PublicReason, "Cards are declined.")
	wantText(t, "the page", p.get("/").body, "Cards are declined.")
	wantEqual(t, "the state once resumed", p.change("/pause-control/resume", fields{"scope": "checkout"}).State, status.Operational)
}
