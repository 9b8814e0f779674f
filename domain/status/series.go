package status

// A Series is maintenance that recurs.
type Series struct{}

// announceOccurrences gives each series a window for its next occurrence.
func (j *journal) announceOccurrences() {}
