package views

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/statusportal/portal/domain/status"
)

// The subscribers' routes. A token follows each but the first.
const (
	SubscribeRoute    = "/subscribe"
	ConfirmRoute      = "/subscribe/confirm/"
	SubscriptionRoute = "/subscription/"
	UnsubscribeRoute  = "/unsubscribe/"
)

// What a subscriber has just done.
const (
	JustConfirmed = "confirmed"
	JustSaved     = "saved"
)

// namedComponents is how many a summary names before it counts the rest.
const namedComponents = 12

// A Subscription is what an address hears of, or has asked to.
type Subscription struct {
	// Address is empty if it cannot be looked up now.
	Address string
	// Components are ids, which the catalog may no longer have. None means all.
	Components []string
	// Token is the one in the page's own link.
	Token string
}

func (s *Site) tokenPath(route, token string) string { return s.Path(route + url.PathEscape(token)) }

// componentLabels have their groups, and leave out the components that the catalog does not have.
func componentLabels(catalog *status.Catalog, ids []string) (labels []string) {
	for _, component := range componentOptions(catalog) {
		if slices.Contains(ids, component.value) {
			labels = append(labels, component.label)
		}
	}
	return labels
}

// NameComponents names the first few, and counts the rest.
func NameComponents(catalog *status.Catalog, ids []string) string {
	labels := componentLabels(catalog, ids)
	if len(labels) > namedComponents {
		return strings.Join(labels[:namedComponents], ", ") + " and " + strconv.Itoa(len(labels)-namedComponents) + " more"
	}
	return strings.Join(labels, ", ")
}

// Summary says in a line what the address hears of.
func (s Subscription) Summary(catalog *status.Catalog) string {
	if len(s.Components) == 0 {
		return "Everything"
	}
	return cmp.Or(NameComponents(catalog, s.Components), "Components that are no longer on this page")
}
