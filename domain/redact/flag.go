package redact

import "strings"

// findFlags hides the values of command-line flags that no "=" gives away.
func (s *scan) findFlags() {
	resume := 0
	for start := range occurrences(s.text, "-") {
		if start < resume || tokenChar.at(s.text, start-1) {
			continue
		}
		resume = tokenChar.skip(s.text, start)
		if v, ok := s.secretArgument(start, resume); ok {
			s.mark(v.start, v.end, asSecret)
			resume = v.next
		}
	}
}

// secretArgument returns the argument of the flag at start, if it is secret.
func (s *scan) secretArgument(start, end int) (v value, ok bool) {
	flag := s.text[start:end]
	if strings.HasPrefix(flag, "-p") && flag != "-password" && s.isArgumentOf(start, "mysql", "mariadb") {
		return readValue(s.text, start+len("-p")), true
	}
	at := blank.skip(s.text, end)
	if at == end || hyphen.at(s.text, at) {
		return v, false
	}
	switch flag {
	case "-u", "--user":
		ok = s.isArgumentOf(start, "curl")
	case "-a":
		ok = s.isArgumentOf(start, "redis-cli", "valkey-cli")
	case "-p":
		ok = s.isArgumentOf(start, "sshpass", "docker login", "mongo")
	default:
		// With one hyphen it may be an item of a list: "-Token refresh fails".
		ok = (strings.HasPrefix(flag, "--") || flag == "-password") && !strings.HasPrefix(flag, "--no-") &&
			secrecyOf(flag) != notSecret
	}
	if !ok {
		return v, false
	}
	v = readValue(s.text, at)
	return v, v.quoted || !isOrdinaryWord(s.lower[v.start:v.end])
}

// isArgumentOf reports whether one of the commands comes shortly before i on
// its line.
func (s *scan) isArgumentOf(i int, commands ...string) bool {
	const reach = 160
	near := behind(s.text, i, reach)
	for _, command := range commands {
		if _, arguments, ok := strings.Cut(near, command); ok &&
			strings.Count(arguments, "\n") == strings.Count(arguments, "\\\n") {
			return true
		}
	}
	return false
}
