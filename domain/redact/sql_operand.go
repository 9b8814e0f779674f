package redact

import "strings"

func (st *statement) acceptOperand(t sqlToken) bool {
	if isDeterminer(t.word) || st.last.word == "from" && !st.shaped && digit.at(t.word, 0) { // "from 10:00"
		return false
	}
	if st.hasOperand {
		return st.acceptExtraWord(t)
	}
	isWord := t.kind == sqlName && letter.spans(t.word)
	st.wordy = st.wordy || isWord && readsAsProse(t.word) && (len(t.word) > 1 || !st.capital)
	st.code = st.code || st.isCodeOperand(t)
	st.hinted = st.hinted || t.word == "id"
	st.hasOperand, st.extraWords = true, 0
	// After "and" or "on", words and numbers may be prose: "… for 5 minutes".
	if !st.tentative || !isWord && !digit.at(t.word, 0) && st.last.kind == sqlJoiner || st.endsAfter(t) {
		st.shaped = st.shaped || st.awaited == ""
		st.commit(t)
	}
	return true
}

// endsAfter reports whether the operand t completes a clause and its line.
func (st *statement) endsAfter(t sqlToken) bool {
	switch st.last.word {
	case "and", "or", "as", "to":
		return (st.code || st.object != "") && !readsAsProse(t.word) && endsStatement(st.text, t.end)
	}
	return false
}

func (st *statement) isCodeOperand(t sqlToken) bool {
	switch t.kind {
	case sqlMarker:
		return !oneOf(t.word, 0, "$@") || st.filtered // which may be a price or a mention
	case sqlName: // "u.email" is a column, but a table may be "example.com"
		return isSnakeCase(t.word) || st.awaited == "from" && dot.at(t.word, 1) && len(t.word) > len("e.g")
	default:
		return st.last.word == "limit" && digit.spans(t.word) || st.filtered && st.last.word == "like"
	}
}

func isSnakeCase(name string) bool { return strings.Contains(strings.Trim(name, "_"), "_") }

// acceptExtraWord takes an operand after an operand: an alias, a column's type,
// a keyword of some dialect, or the first word of the prose that follows.
func (st *statement) acceptExtraWord(t sqlToken) bool {
	const maxExtraWords = 3
	afterKeyword := st.extraWords > 0 && st.capital && st.isInCapitals(st.last)
	if t.kind != sqlName { // PASSWORD '…', DATE '…', FETCH NEXT 10
		takesString := st.tentative || st.filtered || st.last.word == "password"
		isArgument := afterKeyword || st.last.kind == sqlName && t.isString() && takesString
		if isArgument {
			st.code = st.code || st.last.word == "password"
			st.commit(t)
		}
		return isArgument
	}
	isKeyword := st.capital && st.isInCapitals(t)
	hasRoom := isKeyword || st.extraWords == 0 || st.extraWords < maxExtraWords && (st.code || st.object != "")
	if !hasRoom || len(t.word) > 1 && readsAsProse(t.word) && !st.leadsToPassword(st.last) {
		return false
	}
	isShort := len(t.word) <= len("ab")
	st.wordy = st.wordy || !isShort && st.awaited != ""
	st.extraWords++
	mayEnd := isKeyword || afterKeyword || !st.tentative && (isShort || st.verb.word == "alter")
	if mayEnd && endsStatement(st.text, t.end) {
		st.commit(t)
	} else {
		st.tentative = true
	}
	return true
}
