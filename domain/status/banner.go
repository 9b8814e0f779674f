package status

import (
	"cmp"
	"slices"
	"strings"
)

// A Banner is what an application shows its own users.
type Banner struct {
	Visible bool  `json:"visible"`
	State   State `json:"state"`
	// Severity is "none", "info", "warning" or "error".
	Severity          string          `json:"severity"`
	BadgeText         string          `json:"badgeText"`
	Title             string          `json:"title"`
	Message           string          `json:"message"`
	RetryAfterSeconds *int            `json:"retryAfterSeconds"`
	Dismissible       bool            `json:"dismissible"`
	Capabilities      map[string]bool `json:"capabilities"`
}

// bannerReasons is how many reasons fit in a banner.
const bannerReasons = 3

// Banner returns the banner for this view.
func (v *PublicView) Banner() Banner {
	banner := Banner{
		Visible:           v.State != Operational,
		State:             v.State,
		Title:             strings.TrimSuffix(v.Summary, "."),
		Message:           v.Summary,
		RetryAfterSeconds: v.RetryAfterSeconds,
		Dismissible:       v.State == Degraded,
		Capabilities:      v.Capabilities,
	}
	if reasons := v.leadingReasons(); len(reasons) > 0 {
		banner.Message = strings.Join(reasons[:min(len(reasons), bannerReasons)], "\n")
	}
	switch v.State {
	case Operational:
		banner.Severity, banner.BadgeText = "none", "Operational"
	case Degraded:
		banner.Severity, banner.BadgeText = "warning", pick(v.WorstImpact().IsOutage(), "Outage", "Degraded")
	case Paused:
		banner.Severity, banner.BadgeText = "error", "Paused"
	case Maintenance:
		banner.Severity, banner.BadgeText = "info", "Maintenance"
	}
	return banner
}

// leadingReasons returns the distinct reasons of the causes that decide the state.
// If there are several, each says what it is about.
func (v *PublicView) leadingReasons() []string {
	if v.State == Maintenance && v.MaintenanceWindow != nil {
		return []string{v.MaintenanceWindow.PublicMessage}
	}
	var reasons, labelled []string
	add := func(label, reason string) {
		if reason != "" && !slices.Contains(reasons, reason) {
			reasons, labelled = append(reasons, reason), append(labelled, label+": "+reason)
		}
	}
	for _, open := range v.harmfulIncidents() {
		if v.State == Degraded {
			add(strings.TrimSuffix(open.Title, "."), cmp.Or(open.Message, open.Title))
		}
	}
	for _, pause := range v.PausedScopes {
		if pause.State == v.State {
			add(pause.Label, pause.PublicReason)
		}
	}
	if v.State == Degraded {
		for _, component := range v.componentsWithProblems() {
			// An incident's title would only repeat what came first.
			if !slices.ContainsFunc(v.Incidents, func(open IncidentView) bool { return open.Title == component.Problem }) {
				add(component.Label, component.Problem)
			}
		}
	}
	return pick(len(reasons) > 1, labelled, reasons)
}

// componentsWithProblems returns them in order of id.
func (v *PublicView) componentsWithProblems() []ComponentView {
	var found []ComponentView
	for _, component := range v.Components {
		if component.Problem != "" {
			found = append(found, component)
		}
	}
	slices.SortFunc(found, func(a, b ComponentView) int { return strings.Compare(a.ID, b.ID) })
	return found
}
