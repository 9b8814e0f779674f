package config_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/statusportal/portal/internal/config"
)

// A watch is a running Watcher of the default file.
type watch struct {
	signals chan os.Signal
	// results has the title or the error of each reload.
	results chan string
}

func startWatch(t *testing.T) watch {
	t.Helper()
	_, watcher, err := new(config.Settings).Watch(vars{}.lookup)
	if err != nil {
		t.Fatal(err)
	}
	w := watch{make(chan os.Signal), make(chan string, 100)}
	go watcher.Run(t.Context(), w.signals, func(loaded *config.Config, err error) {
		if err != nil {
			w.results <- err.Error()
			return
		}
		w.results <- "loaded " + loaded.Page.Title
	})
	return w
}

// wantOne lets the Watcher settle, and checks that it has reloaded just once.
func (w watch) wantOne(t *testing.T, want string) {
	t.Helper()
	time.Sleep(time.Minute)
	synctest.Wait()
	if count := len(w.results); count != 1 {
		t.Fatalf("there were %d reloads, want one with %q", count, want)
	}
	if got := <-w.results; !strings.Contains(got, want) {
		t.Errorf("the reload gave %q, want %q", got, want)
	}
}

func TestWatchReloadsOnceForAnEditAndASignal(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := startWatch(t)
		writeFile(t, ".", config.DefaultFile, "page: {title: Acme}")
		w.signals <- syscall.SIGHUP
		w.wantOne(t, "loaded Acme")

		w.signals <- syscall.SIGHUP
		w.wantOne(t, "loaded Acme")
	})
}

func TestWatchRefusesAFileThatHasLostItsKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		writeFile(t, ".", config.DefaultFile, "page: {title: Acme}")
		w := startWatch(t)
		for _, content := range []string{"", "# Generated.\n", "---\n", "{}"} {
			writeFile(t, ".", config.DefaultFile, content)
			w.wantOne(t, "portal.yaml: the file has no keys")
		}
		w.signals <- syscall.SIGHUP
		w.wantOne(t, "has no keys")

		writeFile(t, ".", config.DefaultFile, "page: {title: Apex}")
		w.wantOne(t, "loaded Apex")
	})
}

func TestWatchTakesANewFileWithoutKeysButNotItsRemoval(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := startWatch(t)
		writeFile(t, ".", config.DefaultFile, "")
		w.wantOne(t, "loaded")

		if err := os.Remove(config.DefaultFile); err != nil {
			t.Fatal(err)
		}
		w.wantOne(t, "no such file")
	})
}
