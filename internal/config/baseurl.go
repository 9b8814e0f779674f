package config

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"
)

// The sub-path goes into routes and cookies, where other characters have a meaning.
var subPathPattern = regexp.MustCompile(`^(/\.*[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*$`)

// PublicURL returns a copy of the base URL, or else the URL at which this host
// reaches listener, the address that listening on [Settings.Listen] gave.
func (s *Settings) PublicURL(listener net.Addr) *url.URL {
	if s.BaseURL != nil {
		return new(*s.BaseURL)
	}
	// Both have a host and a port: one was validated, and the other is in use.
	host, _, _ := net.SplitHostPort(s.Listen)
	_, port, _ := net.SplitHostPort(listener.String())
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return &url.URL{Scheme: "http", Host: strings.TrimSuffix(net.JoinHostPort(host, port), ":80")}
}

func parseBaseURL(text string) (*url.URL, error) {
	base, ok := parseWebURL(text)
	switch {
	case !ok || base.Port() != "" && !isPort(base.Port()):
		return nil, errors.New("must be an http or https URL, such as https://status.acme.example")
	case base.User != nil || strings.ContainsAny(text, "?#"):
		return nil, errors.New("must not have a user name, password, query or fragment")
	}
	path := strings.TrimRight(base.EscapedPath(), "/")
	if !subPathPattern.MatchString(path) {
		return nil, errors.New("must have a plain path such as /ops/status, of letters, digits, -, _, . and ~")
	}
	return &url.URL{Scheme: base.Scheme, Host: originHost(base), Path: path}, nil
}

// originHost spells the host as a browser does in its Origin header.
func originHost(link *url.URL) string {
	defaultPort := ":80"
	if link.Scheme == "https" {
		defaultPort = ":443"
	}
	return strings.TrimSuffix(strings.ToLower(link.Host), defaultPort)
}
