package config_test

import (
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

func TestRetention(t *testing.T) {
	got := mustLoad(t, "retention: {historyDays: 30, auditDays: 2555, automaticEntries: 100, failedSignIns: 5}", nil).Retention
	if want := (config.Retention{HistoryDays: 30, AuditDays: 2555, AutomaticEntries: 100, FailedSignIns: 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for limit, want := range map[string]string{
		"historyDays: 0":       "retention.historyDays must be a whole number from 1 to 36500",
		"auditDays: 90d":       "retention.auditDays must be a whole number from 1 to 36500",
		"automaticEntries: 99": "retention.automaticEntries must be a whole number from 100 to",
	} {
		if _, err := load(t, "retention: {"+limit+"}", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", limit, err, want)
		}
	}
}
