package gatetest

import "github.com/statusportal/portal/domain/status"

func allowed(reason status.BypassReason) Answer {
	return Answer{Verdict: status.Verdict{Allowed: true, BypassReason: reason}}
}

func unblocked() Answer { return allowed("") }

func refused(scope string, seconds int) Answer {
	return Answer{Scope: scope, RetryAfterSeconds: seconds}
}

func posts(want Answer, paths ...string) []Case {
	cases := make([]Case, len(paths))
	for i, path := range paths {
		cases[i] = Case{Request: status.Request{Method: "POST", Path: path}, Want: want}
	}
	return cases
}

func methods(want Answer, path string, names ...string) []Case {
	cases := make([]Case, len(names))
	for i, method := range names {
		cases[i] = Case{Request: status.Request{Method: method, Path: path}, Want: want}
	}
	return cases
}

func inScope(scope string, cases []Case) []Case {
	for i := range cases {
		cases[i].Request.Scope = scope
	}
	return cases
}

func asAdmin(cases []Case) []Case {
	for i := range cases {
		cases[i].Request.Admin = true
	}
	return cases
}
