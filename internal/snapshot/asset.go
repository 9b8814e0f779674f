package snapshot

import "net/http"

// An Asset is a file that pages link to with its version in the query.
type Asset struct {
	version           string
	current, outdated *Resource
}

// NewAsset prepares a file. Its policy runs no script, as an operator's SVG logo may hold one.
func NewAsset(content []byte, mediaType, version string) *Asset {
	resource := func(cache string) *Resource {
		return newResource(http.StatusOK, weakETag(content), http.Header{
			"Content-Type":            {mediaType},
			"Cache-Control":           {cache},
			"Content-Security-Policy": {"default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"},
		}, content)
	}
	return &Asset{version: version, current: resource(cacheForever), outdated: resource(cacheBriefly)}
}

// ServeHTTP lets the file be cached for good only under its own version, so
// that a rolling upgrade cannot leave an old file under a new address.
func (a *Asset) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.RawQuery == a.version {
		a.current.ServeHTTP(w, request)
	} else {
		a.outdated.ServeHTTP(w, request)
	}
}

// Unversioned returns the file for an address that stays the same across upgrades.
func (a *Asset) Unversioned() *Resource { return a.outdated }
