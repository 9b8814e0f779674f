package redact

import "strings"

// findURLs hides connection URLs whole, and the user info of any other.
func (s *scan) findURLs() {
	resume := 0
	for at := range occurrences(s.text, "://") {
		if at < resume {
			continue
		}
		start := (alnum | plus).skipBack(s.text, at)
		if isWrittenSpace(s.text, start-1) {
			start++
		}
		authority := at + len("://")
		scheme, _, _ := strings.Cut(s.lower[start:at], "+")
		if isConnectionScheme(scheme) && (alnum.at(s.text, authority) || oneOf(s.text, authority, ":/[%$_{<")) {
			resume = s.urlEnd(start, authority)
			s.mark(start, resume, asSecret)
		} else {
			s.mark(authority, authority+userInfoLen(s.fieldBeforeNextURL(start, authority)), asSecret)
		}
	}
}

func isConnectionScheme(scheme string) bool {
	switch scheme {
	case "amqp", "amqps", "bolt", "cassandra", "clickhouse", "cockroach", "cockroachdb", "couchbase", "couchbases",
		"couchdb", "db2", "elasticsearch", "etcd", "influxdb", "kafka", "ldap", "ldaps", "libsql", "mariadb",
		"memcache", "memcached", "mongo", "mongodb", "mqtt", "mqtts", "mssql", "mysql", "mysql2", "mysqlx", "nats",
		"neo4j", "oracle", "pgsql", "pgx", "postgis", "postgres", "postgresql", "presto", "prisma", "pulsar",
		"rabbitmq", "redis", "rediss", "redshift", "sb", "scylla", "sentinel", "smtp", "smtps", "snowflake",
		"sqlite", "sqlite3", "sqlserver", "stomp", "trino", "valkey", "valkeys":
		return true
	}
	return false
}

// urlEnd returns the end of the URL at start, reading on from i. A quote ends
// it only if one began it, since a pasted password may hold any character.
func (s *scan) urlEnd(start, i int) int {
	from := i
	for !s.endsURL(start, i) {
		i++
	}
	return trimPunctuation(s.text, from, i)
}

func (s *scan) endsURL(start, i int) bool {
	return endsField(s.text, start, i) || quote.at(s.text, start-1) && s.text[i] == s.text[start-1]
}

// fieldBeforeNextURL returns the URL at start from its authority on, up to any
// URL that is nested in it.
func (s *scan) fieldBeforeNextURL(start, authority int) string {
	end := authority
	for !s.endsURL(start, end) && (s.text[end] != ':' || !strings.HasPrefix(s.text[end:], "://")) {
		end++
	}
	return s.text[authority:end]
}

// userInfoLen measures the user info that rest starts with. net/url will not do:
// people paste passwords with a bare "@", "/", "?" or "#" in them.
func userInfoLen(rest string) int {
	last := strings.LastIndexByte(rest, '@')
	if last < 0 {
		return 0
	}
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	host, port, hasColon := strings.Cut(authority, ":")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if !hasColon || strings.ContainsAny(authority[at:], ".[") {
			return at
		}
		return last
	}
	isPort := digit.spans(port) && (strings.Contains(host, ".") || host == "localhost" || slash.at(rest, last-1))
	if !hasColon || isPort || strings.HasPrefix(host, "[") {
		return 0 // the "@" belongs to the path or the query
	}
	return last
}

// isWebhook reports the URLs that let anyone post to a chat.
func isWebhook(host, path string) bool {
	switch host {
	case "hooks.slack.com", "hooks.zapier.com", "hooks.chime.aws":
		return alnum.at(path, 1)
	case "chat.googleapis.com":
		return strings.HasPrefix(path, "/v1/spaces/")
	case "api.telegram.org":
		return strings.HasPrefix(path, "/bot")
	case "outlook.office.com", "outlook.office365.com":
		return strings.HasPrefix(path, "/webhook")
	case "open.feishu.cn", "open.larksuite.com":
		return strings.HasPrefix(path, "/open-apis/bot/")
	case "oapi.dingtalk.com", "qyapi.weixin.qq.com":
		return hasAnyPrefix(path, "/robot/send", "/cgi-bin/webhook/")
	}
	if hasAnySuffix(host, "discord.com", "discordapp.com") {
		return strings.HasPrefix(path, "/api/") && strings.Contains(ahead(path, 0, len("/api/v10/webhooks/")), "/webhooks/")
	}
	if id, ok := strings.CutPrefix(path, "/hooks/"); ok { // Mattermost and Rocket.Chat, on any host
		return strings.Contains(host, ".") && hasRandomSpelling(id[:alnum.skip(id, 0)], minTokenOddPairs)
	}
	return strings.HasSuffix(host, ".webhook.office.com")
}

// hideWebhook hides the URL whose host is at start, with its scheme if it has one.
func (s *scan) hideWebhook(start int) int {
	if strings.HasSuffix(s.text[:start], "://") {
		start = letter.skipBack(s.text, start-len("://"))
	}
	end := s.urlEnd(start, start)
	s.mark(start, end, asSecret)
	return end
}
