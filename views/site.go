// Package views renders the public page and the console. Every page is
// complete without JavaScript, and escapes its text exactly once.
package views

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/statusportal/portal/static"
)

// A Site is what every page shares.
type Site struct {
	// TakesSubscribers reports that mail is configured.
	TakesSubscribers bool
	Title            string
	// Homepage is empty for none.
	Homepage string
	// Logo is nil for none.
	Logo *static.File
	// LogoRatio is the logo's width over its height, or zero if that is unknown.
	LogoRatio float64
	// Zone is the one that times are in until a script learns the visitor's.
	Zone *time.Location
	// Base is the portal's public URL, without a trailing slash.
	Base *url.URL
}

// Path returns the address of a route, such as "/console", below any sub-path.
func (s *Site) Path(route string) string { return s.Base.EscapedPath() + route }

// URL is [Site.Path] for links that leave the site, such as invitations.
func (s *Site) URL(route string) string { return s.Base.String() + route }

// ContentSecurityPolicy returns the policy of every page: nothing inline, and nothing from elsewhere.
func (*Site) ContentSecurityPolicy() string {
	return "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
}

func (s *Site) asset(name string) string {
	return s.Path("/static/" + name + "?" + static.Files()[name].Version)
}

// logoWidth is in CSS pixels, at the height that page.css gives the logo.
func (s *Site) logoWidth() string { return strconv.FormatFloat(s.LogoRatio*32, 'f', 2, 64) }

func (s *Site) homepageName() string {
	homepage, err := url.Parse(s.Homepage)
	if err != nil {
		return s.Homepage
	}
	return strings.TrimPrefix(homepage.Host, "www.")
}

// format prints a time with its zone, so that the digits are never read in another.
func (s *Site) format(at time.Time) string {
	local := at.In(s.Zone)
	zone := local.Format("MST")
	if zone[0] == '+' || zone[0] == '-' {
		zone = local.Format("UTC-07:00")
	}
	return local.Format("2 Jan 2006, 15:04 ") + zone
}
