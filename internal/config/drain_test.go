package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/statusportal/portal/internal/config"
)

func TestOnlyPostgresDrainsByDefault(t *testing.T) {
	for _, c := range []struct {
		database, drain string
		want            time.Duration
	}{
		{"", "", 0},
		{"", "2s", 2 * time.Second},
		{"postgres://db.example/portal", "", 5 * time.Second},
		{"postgres://db.example/portal", "0", 0},
	} {
		env := vars{"PORTAL_DATABASE_URL": c.database, "PORTAL_DRAIN": c.drain, "PORTAL_SECRET_KEY": strings.Repeat("k", 32)}
		if got := mustLoadSettings(t, nil, env).Drain; got != c.want {
			t.Errorf("with %+v, the drain is %v", c, got)
		}
	}
}

func TestBadSettingsOfReplicasAreRefused(t *testing.T) {
	for _, c := range []struct{ variable, value, want string }{
		{"PORTAL_DRAIN", "5", "must be a duration from 0s to 10m"},
		{"PORTAL_DRAIN", "-1s", "must be a duration from 0s to 10m"},
		{"PORTAL_DRAIN", "11m", "must be a duration from 0s to 10m"},
		{"PORTAL_DATABASE_DIRECT_URL", "db.example", "must start with postgres://"},
		{"PORTAL_DATABASE_DIRECT_URL", "postgres://db.example/portal", "is only for listening"},
	} {
		_, err := config.LoadSettings(vars{}.lookup, vars{c.variable: c.value}.lookup)
		if err == nil || !strings.Contains(err.Error(), c.variable+" "+c.want) {
			t.Errorf("%s=%s gives %v", c.variable, c.value, err)
		}
	}
}
