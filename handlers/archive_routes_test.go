package handlers_test

func archiveRules() map[string]rule {
	return map[string]rule{
		"GET /history":       {anyone, 200},
		"GET /incidents/:id": {anyone, 404},
		"GET /feed.atom":     {anyone, 200},
		"GET /badge.svg":     {anyone, 200},
		"GET /badge/:file":   {anyone, 404},
	}
}
