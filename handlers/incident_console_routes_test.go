package handlers_test

func incidentConsoleRules() map[string]rule { return nil }
