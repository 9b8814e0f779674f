package handlers_test

func subscriptionRules() map[string]rule { return nil }
