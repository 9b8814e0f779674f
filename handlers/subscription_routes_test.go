package handlers_test

// The portal of these rules sends no mail, and knows no token.
func subscriptionRules() map[string]rule {
	return map[string]rule{
		"GET /subscribe":                 {anyone, 404},
		"POST /subscribe":                {anyone, 404},
		"GET /subscribe/confirm/:token":  {anyone, 404},
		"POST /subscribe/confirm/:token": {anyone, 404},
		"GET /subscription/:token":       {anyone, 404},
		"POST /subscription/:token":      {anyone, 404},
		"GET /unsubscribe/:token":        {anyone, 404},
		"POST /unsubscribe/:token":       {anyone, 200},
	}
}
