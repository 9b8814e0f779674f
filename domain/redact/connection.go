package redact

import "strings"

// hideJDBC hides "jdbc:driver:…", whatever the driver.
func (s *scan) hideJDBC(start, prefixEnd int) int {
	if !colon.at(s.text, prefixEnd) || !colon.at(s.text, tokenChar.skip(s.text, prefixEnd+1)) {
		return prefixEnd
	}
	end := s.urlEnd(start, prefixEnd)
	s.mark(start, end, asSecret)
	return end
}

// findBareCredentials hides "user:password@tcp(host)/db" and
// "user:password@host", which have no scheme to announce them.
func (s *scan) findBareCredentials() {
	resume := 0
	for at := range occurrences(s.text, "@") {
		if at < resume {
			continue
		}
		start, end := at, at
		for visible.at(s.text, start-1) && s.text[start-1] != '"' {
			start--
		}
		for visible.at(s.text, end) && s.text[end] != '"' {
			end++
		}
		resume = end
		field := s.lower[start:end]
		if strings.Contains(field, "://") {
			continue
		}
		if user, ok := bareCredentialsStart(field); ok {
			resume = s.urlEnd(start+user, start+strings.LastIndexByte(field, '@'))
			s.mark(start+user, resume, asSecret)
		}
	}
}

// bareCredentialsStart returns where the user name starts in field.
func bareCredentialsStart(field string) (start int, ok bool) {
	at := strings.LastIndexByte(field, '@')
	host := field[at+1:]
	isDriverForm := hasAnyPrefix(host, "tcp(", "tcp4(", "tcp6(", "unix(", "cloudsql(", "(", "/")
	for colonAt := range occurrences(field[:at], ":") {
		start = nameChar.skipBack(field, colonAt)
		if start == colonAt {
			continue
		}
		user, password := field[start:colonAt], field[colonAt+1:at]
		if isDriverForm {
			return start, true
		}
		// "mailto:help@acme.example" and "image:tag@sha256:…" have the same form,
		// so the host must show a port or a path, or the password not be a mailbox.
		hostEnd := nameChar.skip(host, 0)
		isServer := oneOf(host, hostEnd, ":/") && alnum.at(host, hostEnd+1)
		isMailbox := (nameChar | plus).spans(password) && !classesIn(password).has(digit)
		return start, hostEnd > 0 && password != "" && letter.at(user, 0) && !isMailboxLabel(user) &&
			!strings.HasPrefix(host, "sha256:") && !strings.ContainsAny(password, ",[") && (isServer || !isMailbox)
	}
	return nameChar.skipBack(field, at), strings.HasPrefix(host, "tcp(")
}

func isMailboxLabel(word string) bool {
	switch word {
	case "cc", "contact", "e-mail", "email", "from", "mail", "mailto", "npm", "sip", "support", "to":
		return true
	}
	return false
}

// A setting is the part that a key plays in a connection string.
type setting uint8

const (
	optionSetting setting = 1 << iota
	serverSetting
	userSetting
	databaseSetting
	passwordSetting
)

func settingOf(key string) setting {
	switch key {
	case "addr", "data source", "endpoint", "host", "hostaddr", "server":
		return serverSetting
	case "accountname", "sharedaccesskeyname", "uid", "user", "user id", "userid", "username":
		return userSetting
	case "database", "dbname", "initial catalog":
		return databaseSetting
	case "accountkey", "password", "pwd", "sharedaccesskey":
		return passwordSetting
	case "application_name", "channel_binding", "charset", "client_encoding", "connect_timeout",
		"connection timeout", "db", "defaultendpointsprotocol", "driver", "encrypt", "endpointsuffix", "entitypath",
		"integrated security", "options", "passfile", "pool_max_conns", "pooling", "port", "search_path", "ssl",
		"sslcert", "sslkey", "sslmode", "sslrootcert", "target_session_attrs", "timezone", "trusted_connection",
		"trustservercertificate":
		return optionSetting
	}
	return 0
}

// isConnection tells "host=db user=app" from the "host=www port=443" of any log.
func (seen setting) isConnection() bool {
	hasServer, hasUser := seen&serverSetting != 0, seen&userSetting != 0
	hasDatabase, hasPassword := seen&databaseSetting != 0, seen&passwordSetting != 0
	return hasServer && (hasUser || hasDatabase || hasPassword) || hasDatabase && (hasUser || hasPassword)
}

// findConnectionSettings hides the keyword forms of libpq, pgx, ODBC and ADO.NET.
func (s *scan) findConnectionSettings() {
	resume := 0
	for at := range occurrences(s.text, "=") {
		if at < resume {
			continue
		}
		start := wordChar.skipBack(s.text, at)
		if oneOf(s.text, start-1, "?&") {
			continue
		}
		if first := letter.skipBack(s.text, max(start-1, 0)); settingOf(s.lower[first:at]) != 0 {
			start = first // a key of two words
		}
		var seen setting
		if seen, resume = s.readSettings(start); seen.isConnection() {
			s.mark(start, resume, asSecret)
		}
	}
}

// readSettings reads connection settings from start on, as far as they go.
func (s *scan) readSettings(start int) (seen setting, end int) {
	const maxKeyLen = len("defaultendpointsprotocol=")
	for at := start; ; {
		key, _, ok := strings.Cut(ahead(s.lower, at, maxKeyLen), "=")
		kind := settingOf(key)
		if !ok || kind == 0 {
			return seen, end
		}
		seen |= kind
		end = settingEnd(s.text, at+len(key)+1)
		if at = end; oneOf(s.text, at, ";,") {
			at++
		}
		at = blank.skip(s.text, at)
	}
}

func settingEnd(text string, start int) int {
	if quote.at(text, start) && visible.at(text, start+1) {
		return readValue(text, start).next
	}
	const maxBracedLen = 128
	if byteAt(text, start) == '{' { // ODBC's quotes
		if size := strings.IndexByte(ahead(text, start, maxBracedLen), '}'); size > 0 {
			return start + size + 1
		}
	}
	end := start
	for !endsField(text, start, end) && !startsNextSetting(text, end) {
		end++
	}
	return trimPunctuation(text, start, end)
}

func startsNextSetting(text string, i int) bool {
	if text[i] != ';' {
		return text[i] == ',' && startsNextPair(text, i)
	}
	return letter.at(text, i+1) && equals.at(text, (wordChar|blank).skip(text, i+1))
}
