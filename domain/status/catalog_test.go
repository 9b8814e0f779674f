package status_test

import (
	"testing"

	"github.com/statusportal/portal/domain/status"
)

func TestBuiltinCatalog(t *testing.T) {
	catalog := status.BuiltinCatalog()
	impacts, follows := map[string]status.ScopeImpact{}, map[string]string{}
	for _, scope := range catalog.Scopes {
		impacts[scope.ID] = scope.Impact
	}
	for _, component := range catalog.Components {
		follows[component.ID] = component.Scope
	}
	equal(t, "scopes", impacts, map[string]status.ScopeImpact{
		"trading": "high", "payments": "high", "withdrawals": "high", "defi": "low", "oracle": "low", "reconciliation": "low",
	})
	equal(t, "components", follows, map[string]string{
		"api": "", "database": "", "cache": "", "background_workers": "", "trading": "trading", "payments": "payments",
		"withdrawals": "withdrawals", "defi": "defi", "oracle": "oracle", "reconciliation": "reconciliation",
	})
}

func TestCapabilityName(t *testing.T) {
	for id, want := range map[string]string{
		"trading": "tradingEnabled", "bulk-exports": "bulkExportsEnabled", "eu_west-2": "euWest2Enabled",
	} {
		equal(t, id, status.CapabilityName(id), want)
	}
}
