package redact

import "strings"

// findSQL hides SQL statements.
func (s *scan) findSQL() {
	// What was read in vain may hold a statement of its own, so it is read
	// again, but only within an allowance that keeps the walk linear.
	const minAllowance = 128
	resume, allowance := 0, minAllowance+len(s.text)/4
	for start, end := range wordChar.longRuns(s.lower, len("drop")) {
		if isWrittenSpace(s.text, start-1) {
			start++
		}
		if start < resume || !isSQLVerb(s.lower[start:end]) || !space.at(s.text, end) && !oneOf(s.text, end, `\/*`) {
			continue
		}
		st := s.readStatement(sqlToken{kind: sqlKeyword, start: start, end: end, word: s.lower[start:end]})
		if resume = end; st.isSQL() {
			s.mark(start, st.end, asSecret)
			resume = st.end
		}
		if allowance -= st.readTo - resume; allowance < 0 {
			resume = st.readTo
		}
	}
}

func (s *scan) readStatement(verb sqlToken) statement {
	st := statement{scan: s, verb: verb, last: verb, end: verb.end, readTo: verb.end, capital: s.isInCapitals(verb)}
	if !st.readOpening() {
		return st
	}
	for t := st.after(st.last); st.accept(t); t = st.after(t) {
		st.last = t
	}
	return st
}

func (st *statement) after(t sqlToken) (next sqlToken) {
	next = st.sqlTokenAt(t.end)
	st.readTo = max(st.readTo, next.start)
	if next.kind == sqlLiteral {
		st.readTo = max(st.readTo, next.end)
	}
	return next
}

func (s *scan) isInCapitals(t sqlToken) bool { return upper.spans(s.text[t.start:t.end]) }

// readOpening checks the words that must follow the verb, and sets what is awaited.
func (st *statement) readOpening() bool {
	switch st.verb.word {
	case "select":
		st.awaited = "from"
		if top := st.after(st.verb); top.word == "top" && digit.spans(st.after(top).word) {
			st.last.end = st.after(top).end
		}
		return true
	case "update":
		st.awaited = "set"
		return true
	case "delete":
		st.awaited = "from"
		return st.after(st.verb).word == "from"
	case "insert", "merge", "replace", "upsert":
		st.awaited = "into"
		return st.readInsert()
	case "grant", "revoke":
		st.awaited = "on"
		return st.readPrivileges()
	case "with":
		return st.readCommonTable()
	case "alter", "create", "drop":
		return st.readObject()
	case "truncate":
		return st.capital || st.after(st.verb).word == "table"
	default: // common words with no second keyword to confirm them
		return st.capital
	}
}

func (st *statement) readInsert() bool {
	switch next := st.after(st.verb); next.word {
	case "ignore":
		st.last.end = next.end
	case "or": // OR REPLACE
		st.last.end = st.after(next).end
	}
	return st.after(st.last).word == "into"
}

// readObject reads the "TABLE" or "UNIQUE INDEX" after CREATE, ALTER or DROP.
func (st *statement) readObject() bool {
	object := st.after(st.verb)
	if object.word == "or" { // OR REPLACE
		object = st.after(st.after(object))
	}
	if !isSQLObject(object.word) {
		return false
	}
	if second := st.after(object); second.word == "index" || second.word == "table" || second.word == "view" {
		object = second
	}
	st.object, st.capital = object.word, st.capital && st.isInCapitals(object)
	st.last.end = object.end
	return true
}

// readCommonTable reads "WITH name AS", if a parenthesis and a verb follow.
func (st *statement) readCommonTable() bool {
	name := st.after(st.verb)
	if name.word == "recursive" {
		name = st.after(name)
	}
	if st.last = st.after(name); st.last.word != "as" {
		return false
	}
	open := st.after(st.last)
	st.code = open.kind == sqlOpen && isSQLVerb(st.after(open).word)
	return st.code
}

// readPrivileges reads the "SELECT, INSERT" or "ALL" after GRANT or REVOKE.
func (st *statement) readPrivileges() bool {
	const maxTokens = 16
	for read := range maxTokens {
		next := st.after(st.last)
		if !isSQLPrivilege(next.word) && next.kind != sqlComma {
			return read > 0 && next.word == "on"
		}
		st.last.end = next.end
	}
	return false
}

// isSQL gives the verdict on what was read.
func (st *statement) isSQL() bool {
	text := st.text[st.verb.start:st.end]
	switch verb := st.verb.word; {
	case st.nested:
		return true
	case !st.shaped:
		return verb == "select" && st.end > st.verb.end && st.isBareSelect(text)
	case verb == "update":
		return st.code && strings.Contains(text, "=")
	case verb == "merge" && !st.capital: // "Merge into release_1 is blocked"
		return strings.Contains(text, "=")
	case verb == "call":
		return endsInCall(text)
	case verb == "copy":
		return classesIn(text).has(lower) && (strings.Contains(text, " TO ") || strings.Contains(text, " FROM "))
	case st.code:
		return true
	case st.capital && classesIn(text).has(lower):
		return !st.prose || verb == "select"
	case st.capital: // perhaps merely shouted: "CALL CENTER DOWN"
		return !st.prose && (st.object == "table" || strings.Contains(text, " TABLE ") ||
			(st.object != "" || strings.Contains(text, " FROM ")) && !st.shoutsOn())
	}
	deletesRows := st.verb.word == "delete" && st.filtered // "… where expired"
	return (!st.prose || deletesRows) && st.standsAsSQL(text)
}

// shoutsOn reports whether words in capitals go on as a sentence, with no hint
// of code: "SELECT CUSTOMERS FROM EUROPE ARE AFFECTED".
func (st *statement) shoutsOn() bool {
	next := (blank | symbol).skip(st.text, st.end)
	goesOn := st.wordsFollow(st.end) && upper.spans(st.text[next:letter.skip(st.text, next)])
	return !st.hinted && (goesOn || st.extraWords > 1 && st.object == "")
}

// isBareSelect judges a SELECT that needs no FROM, or was cut short before it.
func (st *statement) isBareSelect(text string) bool {
	if st.code {
		return st.capital || endsInCall(text)
	}
	listsColumns := strings.Contains(text, ",") && classesIn(text).has(lower)
	return st.capital && !st.prose && (listsColumns || digit.at(text, len(text)-1))
}

// standsAsSQL judges words that could be either, "select email from users", by
// their letter case and by what surrounds them.
func (st *statement) standsAsSQL(text string) bool {
	before := st.wordBefore(st.verb.start, blank)
	isIntroduced := before == "" || introducesSQL(before)
	if !isIntroduced && isOrdinaryWord(before) && (st.object != "table" || before == "will") {
		return false // "please select …", "unable to delete from …"
	}
	standsAlone := endsStatement(st.text, st.end)
	switch verb := text[:len(st.verb.word)]; {
	case st.verb.word == "create":
		return strings.HasSuffix(text, ")") && standsAlone && (st.object == "table" || st.object == "index")
	case isCapitalised(verb): // as a sentence starts
		return standsAlone && (st.object == "table" || strings.Contains(text, " From "))
	case lower.spans(verb) && classesIn(text).has(upper|quote): // "select PayPal from Settings"
		return strings.Contains(text, " FROM ") || st.object == "table"
	}
	if standsAlone || st.object == "table" {
		return true
	}
	// "delete from cart fails" runs on into prose, and needs more than its place.
	isAnnounced := introducesSQL(st.wordBefore(st.verb.start, blank|colon|equals|quote))
	return isAnnounced || isIntroduced && (st.hinted || !st.wordsFollow(st.end))
}

func endsInCall(text string) bool { return hasAnySuffix(text, ")", ");") }

func endsStatement(text string, i int) bool {
	return endsLine(text, i) || quote.at(text, i) || oneOf(text, i, `;\`)
}
