package redact

func isSQLVerb(word string) bool {
	switch word {
	case "alter", "call", "copy", "create", "delete", "drop", "grant", "insert", "merge", "reindex", "replace",
		"revoke", "select", "truncate", "update", "upsert", "vacuum", "with":
		return true
	}
	return false
}

// isSQLObject reports what CREATE, ALTER and DROP act on, and their modifiers.
func isSQLObject(word string) bool {
	switch word {
	case "column", "constraint", "database", "extension", "function", "index", "materialized", "policy",
		"procedure", "role", "schema", "sequence", "system", "table", "temp", "temporary", "trigger", "type",
		"unique", "unlogged", "user", "view":
		return true
	}
	return false
}

func isSQLPrivilege(word string) bool {
	switch word {
	case "all", "connect", "create", "delete", "execute", "insert", "privileges", "select", "update", "usage":
		return true
	}
	return false
}

// introducesSQL reports the words that an engineer puts before a statement.
func introducesSQL(word string) bool {
	switch word {
	case "executed", "executing", "query", "ran", "run", "running", "runs", "slow", "sql", "statement":
		return true
	}
	return false
}

func sqlKindOf(word string) sqlKind {
	switch word {
	case "add", "alter", "between", "by", "case", "collate", "column", "concurrently", "conflict", "constraint",
		"cross", "delete", "distinct", "drop", "else", "except", "exists", "foreign", "from", "having",
		"identified", "ilike", "inner", "insert", "intersect", "interval", "into", "join", "lateral", "limit",
		"offset", "outer", "references", "rename", "returning", "select", "set", "table", "union", "update",
		"values", "where":
		return sqlKeyword
	case "all", "and", "as", "at", "do", "for", "full", "group", "if", "in", "is", "left", "like", "not", "nulls",
		"on", "only", "or", "order", "over", "right", "skip", "then", "to", "using", "when", "with":
		return sqlJoiner
	case "asc", "cascade", "default", "desc", "end", "locked", "nothing", "nowait", "null", "restrict":
		return sqlSuffix
	}
	return sqlName
}
