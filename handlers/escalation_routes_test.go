package handlers_test

func escalationAPIRules() map[string]rule { return nil }

func escalationRules() map[string]rule { return nil }
