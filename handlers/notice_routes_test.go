package handlers_test

func noticeRules() map[string]rule { return nil }
