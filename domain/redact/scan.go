package redact

// A scan is one search of plain text for what must go.
//
// Each finder walks the text once, stops at its own cheap trigger, and marks
// what it finds, heedless of the others. To stay linear, a matcher that fails
// has looked at a bounded stretch or at none beyond the next trigger, and a
// finder resumes after whatever it has marked.
type scan struct {
	text    string
	lower   string // text in lower case, at the same offsets
	classes class  // of the bytes of text
	known   *Known
	fates   []fate // one for each byte; nil until something is marked
}

func newScan(text string, known *Known) scan {
	s := scan{text: text, lower: text, classes: classesIn(text), known: known}
	if s.classes.has(upper) {
		s.lower = lowerASCII(text)
	}
	return s
}

// markRemovals returns the fate of each byte of text, or nil if all are kept.
func markRemovals(text string, known *Known) []fate {
	return search(text, known, false)
}

// markKnown is markRemovals for what the installation knows, and nothing else.
func markKnown(text string, known *Known) []fate {
	return search(text, known, true)
}

func search(text string, known *Known, onlyKnown bool) []fate {
	folded := fold(text)
	s := newScan(folded, known)
	if onlyKnown {
		s.findKnown()
	} else {
		s.findPlain()
		s.findPercentEncoded()
	}
	if s.fates == nil || len(folded) == len(text) {
		return s.fates
	}
	return unfold(text, s.fates)
}

// findPlain runs the finders that read the text as it stands, except those
// whose trigger takes a class of bytes that it lacks.
func (s *scan) findPlain() {
	s.findKnown()
	s.findKeywords()
	s.findSQL()
	s.findTokens()
	s.findHostNames()
	if s.classes.has(colon) {
		s.findURLs()
		s.findIPv6()
	}
	if s.classes.has(symbol) {
		s.findBareCredentials()
	}
	if s.classes.has(equals) {
		s.findConnectionSettings()
	}
	if s.classes.has(equals | colon) {
		s.findAssignments()
	}
	if s.classes.has(hyphen) {
		s.findFlags()
		s.findPrivateKeys()
	}
	if s.classes.has(digit) {
		s.findPaymentNumbers()
		s.findIPv4()
	}
	if s.classes.has(equals | blank) {
		s.findRowData()
	}
	if s.classes.has(colon | blank) {
		s.findStackFrames()
	}
}

func (s *scan) mark(start, end int, f fate) {
	if start >= end {
		return
	}
	if s.fates == nil {
		s.fates = make([]fate, len(s.text))
	}
	marked := s.fates[start:end]
	for i := range marked {
		marked[i] = max(marked[i], f)
	}
}

// wordBefore returns, in lower case, the word that precedes i on its line with
// at most a few bytes of the class gap in between.
func (s *scan) wordBefore(i int, gap class) string {
	const reach = 24
	near := behind(s.lower, i, reach)
	end := gap.skipBack(near, len(near))
	return near[(letter|nonASCII).skipBack(near, end):end]
}
