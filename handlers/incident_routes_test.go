package handlers_test

func incidentAPIRules() map[string]rule { return nil }
