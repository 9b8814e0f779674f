package status

import (
	"strings"
	"sync"
)

// A target is a path as a client sent it: escaped, with or without a query.
type target string

// spareRoutes lets a path of any length be judged without allocating.
var spareRoutes = sync.Pool{New: func() any { return new(route) }}

// routes yields each route that the target may mean, one with dot segments both
// before and after they are resolved. A route is valid until the next is yielded.
// Readings that agree on all that the caller asked of the first are left out.
func (t target) routes(yield func(*route) bool) {
	r, mayBeDotted := spareRoutes.Get().(*route), t.mayHaveDotSegment()
	for _, how := range &readings {
		r.reset(how, string(t))
		r.dotted = mayBeDotted && r.hasDotSegment()
		more := yield(r)
		if more && r.dotted {
			r.resolveDots()
			more = yield(r)
		}
		if !more || !r.ambiguous {
			break
		}
	}
	spareRoutes.Put(r)
}

// mayHaveDotSegment is false only if no reading finds one. Its last
// character is a dot, either escaped or with no plain byte after it.
func (t target) mayHaveDotSegment() bool {
	for rest := string(t); ; {
		dot := strings.IndexByte(rest, '.')
		if dot < 0 {
			break
		}
		if rest = rest[dot+1:]; rest == "" || plain[rest[0]] == 0 {
			return true
		}
	}
	for i := strings.IndexByte(string(t), '%'); 0 <= i && i+2 < len(t); i++ {
		if t[i:i+2] == "%2" && plain[t[i+2]] == 'e' {
			return true
		}
	}
	return false
}
