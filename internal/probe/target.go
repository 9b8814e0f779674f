package probe

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// A Kind is a way of probing. Its value is the name that messages use.
type Kind string

// The kinds of target.
const (
	HTTP       Kind = "HTTP"
	TCP        Kind = "TCP"
	TLS        Kind = "TLS"
	DNS        Kind = "DNS"
	PostgreSQL Kind = "PostgreSQL"
	Redis      Kind = "Redis"
	// RedisTLS is a kind of its own because only it has a certificate.
	RedisTLS  Kind = "Redis over TLS"
	Heartbeat Kind = "heartbeat"
)

// KindOf tells a target's kind from its beginning. It is empty if there is none.
func KindOf(target string) Kind {
	if strings.EqualFold(target, string(Heartbeat)) {
		return Heartbeat
	}
	scheme, _, found := strings.Cut(target, "://")
	if !found {
		return ""
	}
	switch strings.ToLower(scheme) {
	case "http", "https":
		return HTTP
	case "tcp":
		return TCP
	case "tls":
		return TLS
	case "dns":
		return DNS
	case "postgres", "postgresql":
		return PostgreSQL
	case "redis":
		return Redis
	case "rediss":
		return RedisTLS
	default:
		return ""
	}
}

// ParseTarget returns the URL of a valid target, which is nil for a heartbeat.
// Its errors never repeat the target, and so never wrap those of a parser.
func ParseTarget(target string) (*url.URL, error) {
	kind := KindOf(target)
	if kind == Heartbeat {
		return nil, nil
	}
	if kind == "" {
		return nil, errors.New("the target must be the word heartbeat, or a URL whose scheme is " +
			"http, https, tcp, tls, dns, postgres, postgresql, redis or rediss")
	}
	location, err := url.Parse(target)
	switch {
	case err != nil || hasSplitPassword(kind, location):
		return nil, errors.New("the target must be a well-formed URL, with special characters in a password percent-encoded")
	case location.Hostname() == "":
		return nil, errors.New("the target must name a host")
	case location.Port() != "" && !IsPort(location.Port()):
		return nil, errors.New("the target must have a port from 1 to 65535")
	}
	if err := checkShape(kind, location); err != nil {
		return nil, err
	}
	return location, nil
}

// IsPort reports whether text is a port that can be connected to.
func IsPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}

// hasSplitPassword finds a password with a bare /, ? or #, whose parts would be
// shown as a port and a path. Only the web has honest uses for a later @.
func hasSplitPassword(kind Kind, location *url.URL) bool {
	firstOption, _, _ := strings.Cut(location.RawQuery, "=")
	return kind != HTTP && strings.Contains(location.EscapedPath()+firstOption+location.Fragment, "@")
}

func checkShape(kind Kind, location *url.URL) error {
	onlyHost := location.User == nil && strings.Trim(location.Path, "/")+location.RawQuery+location.Fragment == ""
	switch kind {
	case TCP:
		if !onlyHost || location.Port() == "" {
			return errors.New("the target must have a host and a port, and nothing else")
		}
	case TLS:
		if !onlyHost {
			return errors.New("the target must have a host, perhaps a port, and nothing else")
		}
	case DNS:
		if !onlyHost || location.Port() != "" {
			return errors.New("the target must have only the name to look up; the server to ask goes under resolver")
		}
	case PostgreSQL:
		if _, err := postgresConfig(location); err != nil {
			return errors.New("the target must have valid PostgreSQL options, and any file that they name must be readable")
		}
	case Redis, RedisTLS:
		_, err := readRedisOptions(location)
		return err
	default:
	}
	return nil
}
