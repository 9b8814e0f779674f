package archive

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/statusportal/portal/internal/snapshot"
)

// entryOverhead is about what a page's headers and its place in the cache take.
const entryOverhead = 2 << 10

// A cache holds the latest version of each page. When it is full, the page
// that was asked for longest ago goes.
type cache struct {
	capacity int

	mu      sync.Mutex
	entries *simplelru.LRU[address, entry]
	size    int
}

type entry struct {
	version version
	page    *snapshot.Resource
}

func (e entry) size() int { return e.page.Size() + entryOverhead }

// newCache returns a cache of this many bytes.
func newCache(capacity int) *cache {
	c := &cache{capacity: capacity}
	// It fails only for a count that is not positive.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ address, gone entry) { c.size -= gone.size() })
	return c
}

// get returns nil unless it has the page in this version.
func (c *cache) get(at address, current version) *snapshot.Resource {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held, ok := c.entries.Get(at); ok && held.version == current {
		return held.page
	}
	return nil
}

func (c *cache) put(at address, current version, page *snapshot.Resource) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added := entry{current, page}
	c.entries.Remove(at)
	c.entries.Add(at, added)
	for c.size += added.size(); c.size > c.capacity; {
		c.entries.RemoveOldest()
	}
}
