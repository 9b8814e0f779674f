package redact

import "strings"

// A statement is a reading of the text after an SQL verb as SQL. It knows no
// grammar beyond this: operands alternate with keywords and operators, which
// they soon fail to do in prose. The reading stops there, and what it has seen
// decides whether it was SQL.
type statement struct {
	*scan
	verb   sqlToken
	object string // what CREATE, ALTER or DROP acts on
	end    int    // of the longest beginning that could be a whole statement

	// Where the reading stands.
	last       sqlToken
	readTo     int    // how far it has looked
	awaited    string // the keyword that the verb needs, until it comes
	depth      int    // of parentheses
	hasOperand bool   // so a keyword or an operator is due
	extraWords int    // after the last operand
	filtered   bool   // a WHERE or its like has come
	tentative  bool   // what came since end could be the sentence going on
	wordy      bool   // what came since end includes a word of prose

	// The evidence.
	shaped  bool // the awaited keyword has come, and an operand after it
	capital bool // the verb and that keyword are in capitals
	code    bool // there is something that prose does not have
	hinted  bool // there is something that prose seldom has here: WHERE, a column "id", a list of columns
	nested  bool // a second verb has come
	prose   bool // there is a word of prose before end
}

// commit extends the statement to the end of t.
func (st *statement) commit(t sqlToken) {
	st.end, st.tentative = t.end, false
	st.prose, st.wordy = st.prose || st.wordy, false
}

// accept reports whether t goes on with the statement.
func (st *statement) accept(t sqlToken) bool {
	switch {
	case t.word == "", st.last.kind == sqlSemicolon, t.afterGap && t.kind != sqlKeyword:
		return false
	case t.kind != sqlName && isSQLVerb(t.word) && !st.acceptVerb(t):
		return false
	case t.kind == sqlSemicolon:
		return st.acceptSemicolon(t)
	case st.depth > 0:
		return st.acceptEnclosed(t)
	}
	switch t.kind {
	case sqlName, sqlLiteral, sqlMarker:
		return st.acceptOperand(t)
	case sqlKeyword, sqlJoiner, sqlSuffix:
		return st.acceptKeyword(t)
	case sqlStar, sqlOperator, sqlComma:
		return st.acceptOperator(t)
	case sqlOpen:
		return st.acceptOpen(t)
	default:
		return false
	}
}

// acceptVerb lets a second verb in only once the first is known to be SQL.
// Otherwise it gets a reading of its own.
func (st *statement) acceptVerb(t sqlToken) bool {
	if t.word == "with" && st.depth == 0 { // "… failed with code = 5"
		return st.object != "" && st.shaped && (st.isInCapitals(t) || st.leadsToPassword(t))
	}
	// "… and update the index", "… is blocked. Update: …"
	couldBeProse := !st.shaped || st.tentative && st.wordy || colon.at(st.text, t.end) ||
		st.last.word == "and" || st.last.word == "or" || st.last.word == "to"
	if st.depth == 0 && couldBeProse || !st.isSQLSoFar() {
		return false
	}
	st.nested, st.code, st.shaped = true, true, true
	st.commit(t)
	return true
}

// leadsToPassword reports whether PASSWORD '…' follows t, after at most a few
// options of a role such as LOGIN or ENCRYPTED.
func (st *statement) leadsToPassword(t sqlToken) bool {
	const maxOptions = 4
	if st.object != "user" && st.object != "role" {
		return false
	}
	for range maxOptions {
		if t = st.after(t); t.kind != sqlName {
			return false
		}
		if t.word == "password" {
			return st.after(t).isString()
		}
	}
	return false
}

func (st *statement) isSQLSoFar() bool {
	return st.code || st.last.word == "union" ||
		!st.prose && (st.capital || st.verb.word == "insert" || st.object == "table")
}

func (st *statement) acceptSemicolon(t sqlToken) bool {
	if st.end != st.last.end && st.extraWords == 0 {
		return false
	}
	// In prose a word follows.
	st.code = st.code || !(letter|nonASCII).at(st.text, blank.skip(st.text, t.end))
	st.commit(t)
	return true
}

// acceptEnclosed takes whatever stands between parentheses.
func (st *statement) acceptEnclosed(t sqlToken) bool {
	switch t.kind {
	case sqlOpen:
		st.depth++
	case sqlClose:
		st.depth--
	default:
		st.code = st.code || t.kind == sqlName && isSnakeCase(t.word)
	}
	st.hasOperand = true
	st.commit(t)
	return true
}

func (st *statement) acceptOpen(t sqlToken) bool {
	isCall := st.last.kind == sqlName && st.last.end == t.start && !strings.HasPrefix(st.text[t.start:], "(s)")
	listsColumns := !st.filtered && (st.object != "" || st.verb.word == "insert" || st.verb.word == "copy")
	isClause := st.last.word == "key" || st.last.word == "filter"
	if st.hasOperand && !isCall && !listsColumns && !isClause {
		return false // an aside: "… WHERE id = 5 (took 30 s)"
	}
	st.code = st.code || isCall || st.last.word == "values" || st.filtered && st.last.word == "in" ||
		st.after(t).word == "select" || listsColumns && st.after(t).word == "id"
	st.depth, st.extraWords = 1, 0
	st.shaped = st.shaped || st.awaited == "" || st.after(t).word == "select"
	return true
}

func (st *statement) acceptKeyword(t sqlToken) bool {
	if t.word == st.awaited {
		if st.end == st.verb.end && (st.verb.word == "select" || st.verb.word == "update") {
			return false
		}
		st.awaited, st.capital = "", st.capital && st.isInCapitals(t)
		st.tentative, st.hasOperand = false, false
		return true
	}
	if t.word == "by" && st.last.word != "order" && st.last.word != "group" && st.last.word != "identified" {
		return false // "… by mistake"
	}
	st.weighKeyword(t)
	isCertain := t.kind != sqlJoiner || st.capital && st.isInCapitals(t) || t.word == "to" && st.verb.word == "grant"
	if t.kind == sqlSuffix || t.word == "only" && st.last.word == "rows" {
		if st.last.word == "and" || st.last.word == "is" && t.word != "null" { // "… is locked"
			return false
		}
		st.commit(t)
	}
	st.wordy = st.wordy || !isCertain && st.awaited != ""
	st.tentative, st.extraWords = !isCertain, 0
	st.hasOperand = t.kind == sqlSuffix && t.word != "default"
	return true
}

// weighKeyword notes what a keyword tells about the text.
func (st *statement) weighKeyword(t sqlToken) {
	switch t.word {
	case "where", "having", "set", "values":
		st.filtered, st.hinted = true, true
	case "on":
		st.filtered = st.filtered || st.code && st.verb.word == "select"
	case "by":
		st.code = st.code || st.shaped
	case "cascade", "join", "null":
		st.code = st.code || st.shaped && (!st.tentative || t.word == "null" || st.extraWords > 0)
	case "exists":
		st.code = st.code || st.last.word == "if" || st.last.word == "not"
	}
}

func (st *statement) acceptOperator(t sqlToken) bool {
	// A column may be named like a keyword: "WHERE at > now()".
	followsColumn := st.hasOperand || st.last.kind == sqlJoiner && st.filtered ||
		t.kind == sqlComma && st.awaited == "from" && st.end > st.verb.end && st.last.kind != sqlComma
	switch {
	case !st.hasOperand && t.kind == sqlStar:
		st.code, st.hasOperand = true, true
		st.commit(t)
		return true
	case !followsColumn:
		return t.word == "-" && digit.at(st.text, t.end)
	}
	isComparison := strings.Contains(t.word, "=") || st.filtered && oneOf(t.word, 0, "<>~")
	st.code = st.code || isComparison
	switch {
	case isComparison, t.word == "::", t.word == "@", t.word == "||", strings.HasPrefix(t.word, "->"):
		st.tentative = false
	case t.kind == sqlComma: // the sentence may be going on
		st.hinted = st.hinted || st.awaited == "from" && !st.capital
		st.tentative = st.awaited == "" && !st.goesOnListing(st.after(t))
	default: // as it may after a dash
		next := st.after(t)
		st.tentative = st.tentative || next.kind == sqlName && !isSnakeCase(next.word) && st.awaited == ""
	}
	st.hasOperand, st.extraWords = false, 0
	return true
}

// goesOnListing reports whether item, after a comma, is one more of a list.
func (st *statement) goesOnListing(item sqlToken) bool {
	return item.kind != sqlName || !letter.spans(item.word) || !readsAsProse(item.word) && endsStatement(st.text, item.end)
}
