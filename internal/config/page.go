package config

import (
	"net/url"
	"strings"
	"time"
	_ "time/tzdata" // The binary runs on hosts that have no zone files.
)

const defaultTitle = "System status"

// A Page is how the public page presents itself.
type Page struct {
	Title string
	// Homepage is an http or https URL to link to; empty for none.
	Homepage string
	// Logo is nil for none.
	Logo *Logo
	// Zone is the one that times are shown in where the visitor's is not known.
	Zone *time.Location
}

func readPage(v value, folder string) Page {
	page := v.public().mapping()
	return Page{
		Title:    page.key("title").label(defaultTitle),
		Homepage: readHomepage(page.key("homepage")),
		Logo:     readLogo(page.key("logo"), folder),
		Zone:     parsed(page.key("timezone"), time.UTC, "a time zone such as UTC or Europe/Berlin", parseZone),
	}
}

func readHomepage(v value) string {
	text, ok := v.text()
	if !ok {
		return ""
	}
	homepage, ok := parseWebURL(text)
	switch {
	case !ok:
		v.report("must be an http or https URL, such as https://acme.example")
		return ""
	case homepage.User != nil:
		v.report("is public, so it must not hold a user name or password")
	}
	return homepage.String()
}

func parseWebURL(text string) (*url.URL, bool) {
	link, err := url.Parse(text)
	return link, err == nil && (link.Scheme == "http" || link.Scheme == "https") && link.Hostname() != ""
}

func parseZone(name string) (*time.Location, bool) {
	if strings.EqualFold(name, "UTC") {
		return time.UTC, true
	}
	zone, err := time.LoadLocation(name)
	// The host's own zone could differ between replicas.
	return zone, err == nil && name != "" && zone != time.Local
}
