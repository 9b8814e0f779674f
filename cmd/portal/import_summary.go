package main

import (
	"fmt"
	"strings"

	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/internal/statuspage"
)

const statuspageLimits = "Statuspage's API gives only the latest 50 incidents and 50 maintenances, and no subscribers."

func summarizeImport(page *statuspage.Import, result service.ImportResult, target *configTarget) string {
	kinds, updates := map[incident.Kind]int{}, 0
	for _, imported := range page.Incidents {
		kinds[imported.Kind]++
		updates += len(imported.Updates)
	}
	var summary strings.Builder
	fmt.Fprintf(&summary, "Imported %s and %s, with %s: %d added, %d updated, %d unchanged. Nobody was notified.\n",
		count(kinds[incident.Unplanned], "incident"), count(kinds[incident.Maintenance], "maintenance window"),
		count(updates, "update"), result.Added, result.Updated, result.Unchanged)
	fmt.Fprintf(&summary, "Redaction changed %d of %s", page.Redacted, count(page.Texts, "text"))
	if page.Redacted > 0 {
		fmt.Fprintf(&summary, ": it hid a secret or an address in %d, and only cleaned up HTML or the like in %d", page.Masked, page.Redacted-page.Masked)
	}
	summary.WriteString(".\n")
	for _, note := range page.Notes {
		fmt.Fprintf(&summary, "- %s\n", note)
	}
	fmt.Fprintf(&summary, "%s\n\n%s", statuspageLimits, describeComponents(page, target))
	return summary.String()
}

func describeComponents(page *statuspage.Import, target *configTarget) string {
	components := count(len(page.Config.Components), "component")
	if !target.exists {
		return fmt.Sprintf("Wrote %s, with %s and %s. It replaces the built-in scopes and components.\n",
			target.path, components, count(len(page.Config.Groups), "group"))
	}
	var missing []string
	for _, component := range page.Config.Components {
		if _, known := target.config.Catalog.Component(component.ID); !known {
			missing = append(missing, fmt.Sprintf("%s (%s)", component.Label, component.ID))
		}
	}
	verdict := "None of the page's components is missing from it."
	if len(missing) > 0 {
		verdict = fmt.Sprintf("It lacks %d of the page's %s: %s.", len(missing), components, strings.Join(missing, ", "))
	}
	return fmt.Sprintf("%s exists, and was left as it is. %s\n\n%s", target.path, verdict, target.content)
}
