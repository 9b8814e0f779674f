package handlers_test

func calendarAPIRules() map[string]rule { return nil }

func calendarRules() map[string]rule { return nil }
