// Package config reads what a portal is given at its start: [Settings] from
// flags and the environment, and a [Config] from portal.yaml.
//
// Each section of portal.yaml has a file here with one function, which takes
// the section's value and returns its part of the Config. Such a function
// returns no error. It reports each problem on the value at fault and carries
// on, so that one run finds them all.
package config

import (
	"fmt"
	"net/netip"
	"path/filepath"

	"github.com/statusportal/portal/domain/redact"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/probe"
)

// MaxFileSize is the size in bytes of the largest portal.yaml.
const MaxFileSize = 1 << 20

// A Config is a valid portal.yaml with its defaults filled in. It is never modified.
type Config struct {
	Page    Page
	Catalog *status.Catalog
	// Dependencies say how to probe those of the catalog, in the same order.
	Dependencies []probe.Spec
	// TrustedProxies are the peers whose X-Forwarded-For header counts.
	TrustedProxies []netip.Prefix
	RateLimit      RateLimit
	Escalation     Escalation
	Notices        Notices
	Retention      Retention
	// Known is what the file reveals to be private.
	Known redact.Known
}

// Default returns the configuration of a portal that has no file and no
// variables. It probes nothing.
func Default() *Config { return withoutFile(nil) }

func withoutFile(lookupEnv func(string) (string, bool)) *Config {
	// An empty document can have no problems.
	return newDocument("", lookupEnv).read(nil)
}

// Load reads the file at path, expanding each ${NAME} through lookupEnv. If the
// file can be read but is not valid, the error is a [Problems].
func Load(path string, lookupEnv func(string) (string, bool)) (*Config, error) {
	content, err := readFile(path, MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	config, _, err := decode(path, content, lookupEnv)
	return config, err
}

// decode is [Load] for content that has been read. It also reports whether that has any key.
func decode(path string, content []byte, lookupEnv func(string) (string, bool)) (config *Config, hasKeys bool, err error) {
	doc := newDocument(path, lookupEnv)
	root := doc.parse(content)
	config = doc.read(root)
	if len(doc.problems) > 0 {
		return nil, false, doc.problems.sorted()
	}
	return config, root != nil && len(root.Content) > 0, nil
}

// readSections lists the keys at the top of the file.
func readSections(top *mapping) *Config {
	catalog, builtin := readCatalog(top)
	return &Config{
		Page:           readPage(top.key("page"), filepath.Dir(top.doc.file)),
		Catalog:        catalog,
		Dependencies:   readDependencies(top.key("dependencies"), catalog, builtin),
		TrustedProxies: readTrustedProxies(top.key("trustedProxies")),
		RateLimit:      readRateLimit(top.key("rateLimit")),
		Escalation:     readEscalation(top.key("escalation"), catalog),
		Notices:        readNotices(top.key("email"), top.key("notify")),
		Retention:      readRetention(top.key("retention")),
		Known:          readRedaction(top.key("redaction")),
	}
}
