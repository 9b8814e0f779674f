package handlers_test

import (
	"testing"

	"github.com/statusportal/portal/domain/access"
)

func TestABadFieldIsNamedAtAnyDepth(t *testing.T) {
	p := newPortal(t, setup{})
	token := p.token(access.Admin)
	for body, detail := range map[string]string{
		`{"pause": "x"}`:          "pause must be an object",
		`{"pause": {"scope": 1}}`: "pause.scope must be a string",
		`{"notify": "no"}`:        "notify must be true or false",
		`{"components": [1]}`:     "components must be a list of strings",
		`{"startedAt": {}}`:       "startedAt must be a string",

		`{"pause": {"until": "x"}}`:                       "pause (with scope, expiresAt, reason)",
		`{"pause": {"scope": "trading", "Scope": "all"}}`: "pause.Scope must be given only once",
	} {
		p.run(t, []row{{body, request{path: "/incidents", body: body, token: token}, want{status: 422, has: texts(detail)}}})
	}
}
