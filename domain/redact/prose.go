package redact

import (
	"strings"
	"unicode"
)

// isPlainWord reports whether s is spelled as a word is: letters in one case
// or capitalised, perhaps joined by hyphens, slashes or apostrophes.
func isPlainWord(s string) bool {
	previous := '-'
	for _, r := range s {
		switch {
		case r == '-', r == '\'', r == '/':
			if !unicode.IsLetter(previous) {
				return false
			}
		case unicode.IsUpper(r) && unicode.IsLower(previous), !unicode.IsLetter(r) && !unicode.IsMark(r):
			return false
		}
		previous = r
	}
	return s != ""
}

func isCapitalised(s string) bool {
	return upper.at(s, 0) && lower.spans(s[1:])
}

// readsAsProse reports whether a lower-case word is likelier to go on with a
// sentence than to be a password or the name of a table.
func readsAsProse(word string) bool {
	word, _, _ = strings.Cut(word, "'")
	return isOrdinaryWord(word) || isParticiple(word) ||
		len(word) > len("sing") && lower.spans(word) && hasAnySuffix(word, "ing", "ly", "able")
}

func isParticiple(word string) bool {
	return len(word) > len("fred") && strings.HasSuffix(word, "ed") && lower.spans(word)
}

// isDeterminer reports the words that start a noun phrase and name no column.
func isDeterminer(word string) bool {
	switch word {
	case "an", "another", "his", "her", "its", "my", "our", "that", "the", "their", "these", "this", "those", "your":
		return true
	}
	return false
}

// isOrdinaryWord reports function words and the vocabulary of status updates.
func isOrdinaryWord(word string) bool {
	switch word {
	case "a", "about", "after", "again", "all", "also", "and", "any", "are", "as", "at", "back", "be", "because",
		"been", "before", "below", "both", "but", "by", "can", "cannot", "could", "did", "do", "does", "don",
		"during", "each", "every", "few", "for", "from", "had", "has", "have", "here", "how", "i", "if", "in", "is",
		"it", "just", "many", "may", "more", "most", "must", "never", "no", "none", "not", "now", "of", "off", "on", "once",
		"one", "or", "out", "please", "should", "since", "so", "some", "still", "then", "there", "they", "to", "too",
		"until", "up", "us", "was", "we", "were", "what", "when", "which", "while", "who", "will", "with", "would",
		"yes", "you":
		return true
	case "argument", "bad", "broken", "change", "check", "choose", "click", "command", "commands", "contact", "done",
		"down", "empty", "enter", "error", "errors", "fail", "fails", "failure", "false", "fatal",
		"fine", "fix", "flag",
		"follow", "go", "healthy", "incorrect", "invalid", "issue", "issues", "keep", "log", "n/a", "new", "nil",
		"normal", "null", "offline", "ok", "online", "open", "operation", "operational", "option", "optional",
		"outage", "parameter", "partial", "ran", "reset", "resets", "retry", "safe", "see", "sign", "slow",
		"statement", "statements", "success", "timeout", "took", "true", "try", "unknown", "unset", "update", "use",
		"valid", "visit", "works", "wrong":
		return true
	case "available", "expiring", "failing", "investigating", "missing", "ongoing", "pending", "recovering",
		"rotating", "stable", "unavailable", "unreachable", "unstable", "working":
		return true
	case "abgelaufen", "behoben", "bitte", "erforderlich", "falsch", "gestört", "ungültig", "wir", // German
		"corrigé", "expiré", "indisponible", "invalide", "nous", "requis", "résolu", "veuillez", // French
		"caducado", "corregido", "corrigido", "expirado", "inválido", "resolvido", "resuelto", // Spanish, Portuguese
		"opgelost", "risolto", "scaduto", "verlopen", "исправлено": // Dutch, Italian, Russian
		return true
	}
	return isDeterminer(word)
}
