package store_test

import (
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
