package client_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAnImporterLinksNoneOfTheServer(t *testing.T) {
	t.Parallel()
	output, err := exec.Command("go", "list", "-deps", ".", "./sigstack", "./sigfleet").CombinedOutput()
	linked := string(output)
	if err != nil || !strings.Contains(linked, "/portal/domain/status\n") {
		t.Fatalf("go list: %v\n%s", err, linked)
	}
	for _, banned := range []string{
		"github.com/labstack/", "gorm.io/", "github.com/a-h/templ", "github.com/riverqueue/",
		"/portal/internal/", "/portal/handlers", "/portal/views",
	} {
		if strings.Contains(linked, banned) {
			t.Errorf("the client links %s", banned)
		}
	}
}
