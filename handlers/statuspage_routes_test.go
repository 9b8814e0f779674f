package handlers_test

func statuspageRules() map[string]rule { return nil }
