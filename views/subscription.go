package views

import (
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

// labels leaves out the components that the catalog no longer has.
func (s Subscription) labels(catalog *status.Catalog) (labels []string) {
	for _, component := range componentOptions(catalog) {
		if slices.Contains(s.Components, component.value) {
			labels = append(labels, component.label)
		}
	}
	return labels
}

func (s Subscription) summary(catalog *status.Catalog) string {
	switch labels := s.labels(catalog); {
	case len(s.Components) == 0:
		return "Everything"
	case len(labels) == 0:
		return "Components that are no longer on this page"
	case len(labels) > namedComponents:
		return strings.Join(labels[:namedComponents], ", ") + " and " + strconv.Itoa(len(labels)-namedComponents) + " more"
	default:
		return strings.Join(labels, ", ")
	}
}
