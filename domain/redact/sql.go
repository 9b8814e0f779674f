package redact

import "strings"

// hideSQL hides the statement that the verb at start begins, if it begins one.
func (s *scan) hideSQL(start, verbEnd int) int {
	if !space.at(s.text, verbEnd) && !oneOf(s.text, verbEnd, `\/*`) {
		return verbEnd
	}
	verb := sqlToken{kind: sqlKeyword, start: start, end: verbEnd, word: s.lower[start:verbEnd]}
	st := statement{scan: s, verb: verb, last: verb, end: verbEnd, capital: s.isInCapitals(verb)}
	if !st.readOpening() {
		return verbEnd
	}
	for t := st.after(st.last); st.accept(t); t = st.after(t) {
		st.last = t
	}
	if !st.isSQL() {
		return verbEnd
	}
	s.mark(start, st.end, hideSecret)
	return st.end
}

func (s *scan) after(t sqlToken) sqlToken { return s.sqlTokenAt(t.end) }

func (s *scan) isInCapitals(t sqlToken) bool { return upper.spans(s.text[t.start:t.end]) }

// readOpening checks the words that must follow the verb, and sets what is awaited.
func (st *statement) readOpening() bool {
	switch st.verb.word {
	case "select":
		st.awaited = "from"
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
	st.code, st.shaped = true, true
	return open.kind == sqlOpen && isSQLVerb(st.after(open).word)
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
	switch {
	case st.verb.word == "update":
		return st.shaped && st.code && strings.Contains(text, "=")
	case !st.shaped:
		return st.verb.word == "select" && st.isBareSelect(text)
	case st.code:
		return true
	case st.capital: // and, if it reads as prose, not merely shouted
		return !st.prose || st.verb.word == "select" && classesIn(text).has(lower)
	}
	return !st.prose && st.standsAsSQL(text)
}

// isBareSelect judges a SELECT that needs no FROM, or was cut short before it.
func (st *statement) isBareSelect(text string) bool {
	if st.code {
		return st.end > st.verb.end && (st.capital || hasAnySuffix(text, ")", ";"))
	}
	return st.capital && !st.prose && (strings.Contains(text, ",") || digit.at(text, len(text)-1))
}

// standsAsSQL judges words that could be either, "select email from users", by
// their letter case and by what surrounds them.
func (st *statement) standsAsSQL(text string) bool {
	before := st.wordBefore(st.verb.start, blank)
	isIntroduced := before == "" || introducesSQL(before)
	if !isIntroduced && isOrdinaryWord(before) {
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
	return isIntroduced || standsAlone || st.object == "table"
}

func endsStatement(text string, i int) bool {
	return endsLine(text, i) || quote.at(text, i) || oneOf(text, i, `;\`)
}
