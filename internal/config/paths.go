package config

import "github.com/statusportal/portal/domain/status"

func readPaths(v value) []string {
	var patterns []string
	for _, entry := range v.list() {
		pattern, ok := entry.scalar("a path")
		if !ok {
			continue
		}
		if err := status.CheckPathPattern(pattern); err != nil {
			entry.report("%s %s", entry.written(), err.Error())
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}
