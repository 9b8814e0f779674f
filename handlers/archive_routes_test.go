package handlers_test

func archiveRules() map[string]rule { return nil }
