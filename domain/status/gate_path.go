package status

import (
	"math"
	"slices"
)

// A route is a path in the one form in which the gate compares paths: segments
// that are decoded, in lower case, without parameters and never empty. They are
// read as they are asked for, since the first few decide nearly every request.
type route struct {
	how      reading
	unread   string
	segments [][]byte
	// Segments lie in buffer, and free is what they have left of it.
	buffer, free []byte
	// ambiguous reports that another reading may differ in what has been read so far.
	ambiguous bool
	// dotted reports that the path has a dot segment.
	dotted bool
}

// reset starts on a path and keeps the memory.
func (r *route) reset(how reading, sent string) {
	// Lower case takes room beside its original, and three bytes for one that is not UTF-8.
	if room := 4 * len(sent); len(r.buffer) < room {
		r.buffer = make([]byte, room)
	}
	r.how, r.unread, r.segments, r.free, r.ambiguous, r.dotted = how, sent, r.segments[:0], r.buffer, false, false
}

// segment returns segment i, or nil if the route is shorter.
func (r *route) segment(i int) []byte {
	if i < len(r.segments) {
		return r.segments[i]
	}
	return r.readUpTo(i)
}

// all returns every segment.
func (r *route) all() [][]byte {
	r.readUpTo(math.MaxInt)
	return r.segments
}

func (r *route) hasDotSegment() bool {
	return slices.ContainsFunc(r.all(), func(segment []byte) bool { return string(segment) == "." || string(segment) == ".." })
}

// resolveDots makes the route the one that its dot segments lead to.
func (r *route) resolveDots() {
	resolved := r.all()[:0]
	for _, segment := range r.segments {
		switch string(segment) {
		case ".":
		case "..":
			resolved = resolved[:max(len(resolved)-1, 0)]
		default:
			resolved = append(resolved, segment)
		}
	}
	r.segments = resolved
}

// afterAPIPrefix returns the index of the segment after an optional "api" and then an optional version.
func (r *route) afterAPIPrefix() (i int) {
	if string(r.segment(i)) == "api" {
		i++
	}
	if isVersion(r.segment(i)) {
		i++
	}
	return i
}

func isVersion(segment []byte) bool {
	if len(segment) < 2 || segment[0] != 'v' {
		return false
	}
	for _, char := range segment[1:] {
		if char < '0' || char > '9' {
			return false
		}
	}
	return true
}

// endsInFormat reports whether all that is left of the route, from a place in segment i, is the suffix of a format.
func (r *route) endsInFormat(i, from int) bool {
	switch string(r.segments[i][from:]) {
	case ".json", ".xml", ".html", ".txt":
		return r.segment(i+1) == nil
	default:
		return false
	}
}
