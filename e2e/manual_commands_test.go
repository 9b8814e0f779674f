package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/statusportal/portal/internal/testenv"
)

const defaultAddress = "127.0.0.1:8080"

var (
	loopbackPort = regexp.MustCompile(`(?:127\.0\.0\.1|localhost):(\d+)`)
	namedHost    = regexp.MustCompile(`://(?:[^\s/@]*@)?([^\s/:"']+)|\b(\d+\.\d+\.\d+\.\d+)\b`)
	foreground   = regexp.MustCompile(`^(\./)?portal (serve|demo)\b[^&]*$`)
	statusNote   = regexp.MustCompile(`\s# (\d{3})\b`)
	timestamp    = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z`)
)

func TestManualCommandsRun(t *testing.T) {
	t.Parallel()
	for _, page := range readManual(t) {
		plan := manualPlans()[page.path]
		if blocks := plan.toRun(page.shellBlocks()); len(blocks) > 0 {
			t.Run(page.path, func(t *testing.T) {
				t.Parallel()
				followPage(t, page, plan, plan.commands(blocks))
			})
		}
	}
}

func followPage(t *testing.T, page manualPage, plan manualPlan, commands []shellCommand) {
	var script strings.Builder
	for _, command := range commands {
		if hosts := foreignHosts(command.text); len(hosts) > 0 {
			t.Fatalf("%s names %v; in the page's plan, substitute a mock or list the block as not run", page.at(command.line), hosts)
		}
		script.WriteString(command.text + "\n")
	}
	onFreePorts := freePortsFor(t, defaultAddress+" "+script.String())

	env := []string{"PORTAL_LISTEN=" + onFreePorts(defaultAddress), "PORTAL_URL=http://" + onFreePorts(defaultAddress), "PORTAL_DRAIN=0s"}
	if plan.prepare != nil {
		env = append(env, plan.prepare(t)...)
	}
	term := openTerminal(t, slices.Concat(everydayPrograms, plan.programs), env)
	writeFiles(t, term.folder, plan.files)
	for _, name := range plan.copies {
		writeFiles(t, term.folder, map[string]string{name: onFreePorts(readSource(t, name))})
	}

	for _, command := range commands {
		typed := onFreePorts(command.text)
		if foreground.MatchString(typed) {
			typed = "serve " + quoted(typed)
		}
		got := term.enter(typed)
		if flaw := command.judge(got); flaw != "" {
			t.Fatalf("%s: %s\n$ %s\n%s", page.at(command.line), flaw, typed, got.printed)
		}
	}
}

// judge says how an outcome differs from what the page promises, if it does.
func (c shellCommand) judge(got outcome) string {
	showsFailure := strings.HasPrefix(c.prints, "portal: ")
	switch {
	case got.failed && !showsFailure:
		return "the command fails"
	case !got.failed && showsFailure:
		return "the command should fail"
	case c.prints != "" && timestamp.ReplaceAllString(got.printed, "") != timestamp.ReplaceAllString(c.prints, ""):
		return "the page shows other output"
	}
	want := "2"
	if note := statusNote.FindStringSubmatch(c.text); note != nil {
		want = note[1]
		if len(got.statuses) == 0 && !strings.Contains(got.printed, " "+want+" ") {
			return "the output lacks the status " + want
		}
	}
	for _, status := range got.statuses {
		if !strings.HasPrefix(status, want) {
			return "the answer is " + status
		}
	}
	return ""
}

func foreignHosts(command string) (hosts []string) {
	for _, match := range namedHost.FindAllStringSubmatch(command, -1) {
		if host := match[1] + match[2]; host != "127.0.0.1" && host != "localhost" {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// freePortsFor returns a function that puts a reserved port in place of each that the script has on loopback.
func freePortsFor(t *testing.T, script string) func(string) string {
	t.Helper()
	free := map[string]string{}
	for _, match := range loopbackPort.FindAllStringSubmatch(script, -1) {
		free[match[1]] = strings.TrimPrefix(testenv.ReserveAddress(t), "127.0.0.1:")
	}
	ports := regexp.MustCompile(`\b(` + strings.Join(slices.Collect(maps.Keys(free)), "|") + `)\b`)
	return func(text string) string {
		return ports.ReplaceAllStringFunc(text, func(port string) string { return free[port] })
	}
}

func TestManualPlansHaveNothingStale(t *testing.T) {
	t.Parallel()
	for path, plan := range manualPlans() {
		for _, entries := range []map[string]string{plan.before, plan.substitutes, plan.notRun} {
			wantText(t, path, readSource(t, path), slices.Collect(maps.Keys(entries))...)
		}
	}
}

func TestManualMistakesAreNoticed(t *testing.T) {
	t.Parallel()
	term := openTerminal(t, everydayPrograms, []string{"PORTAL_LISTEN=" + testenv.ReserveAddress(t)})
	wantEqual(t, "whether the start fails", term.enter("serve 'portal serve'").failed, false)
	for session, flaw := range map[string]string{
		"$ portal pawse":                                 "the command fails",
		"$ export TOKEN=$(portal token create)":          "the command fails",
		"$ portal pawse | cat; true":                     "the command fails",
		"$ no-such-program && true":                      "the command fails",
		"$ portal version\nportal: unknown":              "the command should fail",
		"$ portal health\nfine":                          "the page shows other output",
		"$ curl http://$PORTAL_LISTEN/api/v1/statuses":   "the answer is 404",
		"$ curl http://$PORTAL_LISTEN/status    # 503":   "the answer is 200",
		"$ curl http://$PORTAL_LISTEN/statuses    # 404": "",
	} {
		command := codeBlock{language: "console", text: session}.commands()[0]
		wantEqual(t, session, command.judge(term.enter(command.text)), flaw)
	}
	wantEqual(t, "the hosts", foreignHosts("x https://a.example/b postgres://u:p@db:5432 192.0.2.1 http://127.0.0.1:80"),
		[]string{"a.example", "db", "192.0.2.1"})
}
