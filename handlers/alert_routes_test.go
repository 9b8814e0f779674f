package handlers_test

func alertAPIRules() map[string]rule { return nil }

func alertRules() map[string]rule { return nil }
