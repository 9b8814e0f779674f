package main

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/statusportal/portal/internal/config"
)

func TestInitChangesNothingAndNeverOverwrites(t *testing.T) {
	t.Chdir(t.TempDir())
	sh := newShell(t)
	sh.fails("portal.yaml: no such file", "", "check")
	sh.succeeds("", "init")
	if loaded, err := config.Load("portal.yaml", sh.lookupEnv); err != nil || !reflect.DeepEqual(loaded, config.Default()) {
		t.Errorf("the starter file gives %+v, %v; want the defaults", loaded, err)
	}

	writeFile(t, "portal.yaml", "# edited")
	sh.fails("portal.yaml already exists", "", "init")
	if content, err := os.ReadFile("portal.yaml"); err != nil || string(content) != "# edited" {
		t.Errorf("the file now holds %q, %v", content, err)
	}
}

func TestTheStarterFileIsValidUncommented(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "portal.yaml", regexp.MustCompile(`(?m)^# ([a-z ])`).ReplaceAllString(starterConfig, "$1"))
	const want = "portal.yaml is valid: \"Acme Status\", with 2 scopes, 2 components and 3 dependencies\n" +
		"orders-db will not be probed: no value for ORDERS_DB_URL\n"
	if got := newShell(t).succeeds("", "check").stdout; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckNamesFileLineAndCause(t *testing.T) {
	t.Chdir(t.TempDir())
	sh := newShell(t)
	sh.vars["PORTAL_CONFIG"] = writeFile(t, "variable.yaml", "gate:\nenvironment: ${STAGE}")
	writeFile(t, "flag.yaml", "page:\n\ttitle: T")
	writeFile(t, "argument.yaml", "pages:\nscopes: [{}]")

	sh.fails("variable.yaml:2: environment refers to the variable STAGE", "", "check")
	sh.fails("flag.yaml:2: a tab", "", "check", "--config", "flag.yaml")
	sh.fails("argument.yaml:1: unknown key \"pages\"; did you mean \"page\"?\nargument.yaml:2: ", "", "check", "argument.yaml")
	sh.vars["STAGE"] = "staging"
	sh.succeeds("", "check")
}
