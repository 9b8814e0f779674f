package e2e

import "testing"

func TestPageDescribesComponentsAndGroups(t *testing.T) {
	t.Parallel()
	p := startPortal(t, configured(`
groups: [{id: platform, label: Platform, description: What your applications talk to.}]
components:
  - {id: api, label: API, group: Platform, description: "REST & GraphQL, at <region>.example.com, for every plan and in each of our regions"}
  - {id: queue, label: Queue, group: Platform}
`))
	page := p.openPage()
	wantText(t, "the component", page.Text("#component-api"), "REST & GraphQL, at <region>.example.com")
	wantEqual(t, "the group's description", page.Text(".about"), "What your applications talk to.")
	page.CheckAccessibility()
}
