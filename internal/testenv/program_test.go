package testenv_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
	"github.com/statusportal/portal/internal/testenv/testenvtest"
)

func TestProgramFindsWhatIsOnPath(t *testing.T) {
	if path := testenv.Program(t, "sh"); !filepath.IsAbs(path) || filepath.Base(path) != "sh" {
		t.Errorf("path = %q, want that of sh", path)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	for requireAll, wantFailed := range map[string]bool{"": false, "1": true} {
		t.Setenv(testenv.RequireAllVariable, requireAll)
		outcome := testenvtest.Run(t, func(tb testing.TB) {
			tb.Helper()
			testenv.Program(tb, "frobnicator")
		})
		if outcome.Failed != wantFailed || outcome.Skipped == wantFailed || !strings.Contains(outcome.Output, "frobnicator") {
			t.Errorf("with %s=%q: %+v", testenv.RequireAllVariable, requireAll, outcome)
		}
	}
}
