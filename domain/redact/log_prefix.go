package redact

import "strings"

// logPrefixLen measures what log tools and chats put before each line of a
// paste. It takes one space after each part, as more would be indentation.
// Only a stack frame goes with its prefix, so a wrong guess costs no words.
func logPrefixLen(line string) int {
	const maxParts, maxLen = 8, 200
	line = ahead(line, 0, maxLen)
	end, dated := 0, false
	for range maxParts {
		rest := line[end:]
		size := timestampLen(rest)
		dated = dated || size > 0
		if size == 0 {
			size = labelLen(rest)
		}
		if size == 0 && dated {
			size = originLen(rest)
		}
		if size == 0 {
			break
		}
		if end += size; byteAt(line, end) == ' ' {
			end++
		}
	}
	return end
}

// timestampLen measures a date, a time or both: "Jan  2", "2026-01-15T10:30:00Z".
func timestampLen(s string) int {
	const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec "
	if upper.at(s, 0) && blank.at(s, len("Jan")) && strings.Contains(months, s[:len("Jan ")]) {
		if day := blank.skip(s, len("Jan")); digit.at(s, day) {
			return digit.skip(s, day)
		}
	}
	end := 0
	for (digit|hyphen|colon|dot|slash|plus).at(s, end) || oneOf(s, end, "TZ,") {
		end++
	}
	if !digit.at(s, 0) || end < len("10:30:00") || visible.at(s, end) {
		return 0
	}
	return end
}

// labelLen measures a quote mark, a tag such as "[pod/api/app]", or the name of
// a service as Compose prints it: "api-1  |".
func labelLen(s string) int {
	switch byteAt(s, 0) {
	case '>':
		return 1
	case '[':
		end := strings.IndexByte(s, ']') + 1
		if !digit.at(s, 1) && strings.Contains(s[:end], " ") { // "[Previous line repeated …]"
			return 0
		}
		if end > 0 && colon.at(s, end) {
			end++
		}
		if visible.at(s, end) {
			return 0
		}
		return end
	}
	name := (nameChar | symbol).skip(s, 0)
	if bar := strings.IndexByte(s[:name], '|'); bar >= 0 { // "0|api  |", as PM2 has it
		return bar + 1
	}
	if bar := blank.skip(s, name); name > 0 && byteAt(s, bar) == '|' {
		return bar + 1
	}
	return 0
}

// originLen measures what follows a timestamp: syslog's "host app[1]:", a
// container runtime's "stderr F", or a level.
func originLen(s string) int {
	if hasAnyPrefix(s, "stderr F", "stdout F") {
		return len("stderr F")
	}
	first := visible.skip(s, 0)
	switch s[:first] {
	case "DEBUG", "ERROR", "FATAL", "INFO", "UTC", "WARN", "WARNING":
		return first
	}
	if first == 0 {
		return 0
	}
	if colon.at(s, first-1) {
		return first
	}
	if second := visible.skip(s, first+1); colon.at(s, second-1) {
		return second
	}
	return 0
}
