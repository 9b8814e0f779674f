package main

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestRun(t *testing.T) {
	const skips = "SKIPPED: frobnicator is not installed (TestSkip/first and 1 more)"
	tests := []struct {
		name, args, requireAll string
		wantOutput             string
		wantSuccess            bool
	}{
		{name: "pass", args: "./testdata/sample -run=Pass", requireAll: "1", wantOutput: "ok", wantSuccess: true},
		{name: "skip", args: "./testdata/sample -run=Skip", wantOutput: skips, wantSuccess: true},
		{name: "forbidden skip", args: "./testdata/sample -run=Skip", requireAll: "1", wantOutput: skips},
		{name: "failure", args: "./testdata/sample -run=Pass|Fail", wantOutput: "planted failure"},
		{name: "timeout", args: "./testdata/sample -run=Hang -timeout=100ms", wantOutput: "test timed out"},
		{name: "no match", args: "./testdata/sample -run=Absent", wantOutput: "no tests to run"},
		{name: "build error", args: "./testdata/uncompilable", wantOutput: "undefined: plantedTypo"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv(testenv.RequireAllVariable, test.requireAll)
			var out strings.Builder
			err := run(t.Context(), strings.Fields(test.args), &out)
			if (err == nil) != test.wantSuccess {
				t.Errorf("error = %v, want success = %t", err, test.wantSuccess)
			}
			if got := out.String(); !strings.Contains(got, test.wantOutput) || strings.Contains(got, "chatter") {
				t.Errorf("want %q and no chatter in the output:\n%s", test.wantOutput, got)
			}
		})
	}
}
