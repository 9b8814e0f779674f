package views

import (
	"slices"
	"strconv"

	"github.com/statusportal/portal/domain/access"
)

// A Console is what every page behind the sign-in shares.
type Console struct {
	*Site

	Operator access.Actor
	// Done confirms what the last request did; empty for nothing.
	Done string
	// Warnings are faults in how the portal is set up.
	Warnings []string
}

// A Tab is a part of the console, named by its route.
type Tab string

// The tabs.
const (
	OverviewTab     Tab = "/console"
	HistoryTab      Tab = "/console/history"
	DependenciesTab Tab = "/console/dependencies"
	IncidentsTab    Tab = "/console/incidents"
	CalendarTab     Tab = "/console/calendar"
	AlertsTab       Tab = "/console/alerts"
	EscalationTab   Tab = "/console/escalation"
	NoticesTab      Tab = "/console/notices"
	EmbedTab        Tab = "/console/embed"
	OperatorsTab    Tab = "/console/operators"
	TokensTab       Tab = "/console/tokens"
	AuditTab        Tab = "/console/audit"
	AccountTab      Tab = "/console/account"
)

type tabLink struct {
	tab   Tab
	label string
	role  access.Role
}

// urgentTabs are in sight at every width.
func urgentTabs() []tabLink {
	return []tabLink{
		{OverviewTab, "Overview", access.Maintainer},
		{IncidentsTab, "Incidents", access.Maintainer},
		{CalendarTab, "Calendar", access.Maintainer},
	}
}

func watchTabs() []tabLink {
	return []tabLink{
		{DependenciesTab, "Dependencies", access.Maintainer},
		{AlertsTab, "Alerts", access.Maintainer},
		{EscalationTab, "Escalation", access.Maintainer},
		{NoticesTab, "Notices", access.Maintainer},
		{HistoryTab, "History", access.Maintainer},
	}
}

func settingsTabs() []tabLink {
	return []tabLink{
		{EmbedTab, "Embed", access.Maintainer},
		{OperatorsTab, "Operators", access.Admin},
		{TokensTab, "Tokens", access.Admin},
		{AuditTab, "Audit", access.Admin},
		{AccountTab, "Account", access.Service},
	}
}

// permitted returns the links that the operator may follow.
func (c Console) permitted(links []tabLink) []tabLink {
	return slices.DeleteFunc(links, func(link tabLink) bool { return !c.Operator.Role.Covers(link.role) })
}

func (t Tab) isUrgent() bool {
	return slices.ContainsFunc(urgentTabs(), func(link tabLink) bool { return link.tab == t })
}

func (c Console) isAdmin() bool { return c.Operator.Role.Covers(access.Admin) }

// A Pager links the pages of a list that runs newest first.
type Pager struct {
	// IsFirst reports that this page has the newest entries.
	IsFirst bool
	// Older is the id before which the next page starts; zero if there is none.
	Older int64
}

func (p Pager) olderID() string {
	if p.Older <= 0 {
		return ""
	}
	return strconv.FormatInt(p.Older, 10)
}
