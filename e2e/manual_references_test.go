package e2e

import (
	"go/build"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestManualLinksResolve(t *testing.T) {
	t.Parallel()
	pages, anchors := readManual(t), map[string][]string{}
	for _, page := range pages {
		anchors[page.path] = page.anchors
	}
	inReadme := map[string]bool{}
	for _, page := range pages {
		for _, link := range page.links {
			address, err := url.Parse(manualPlans()[page.path].substitute(link))
			must(t, err)
			if address.IsAbs() {
				continue
			}
			target := page.path
			if address.Path != "" {
				target = path.Join(path.Dir(page.path), address.Path)
			}
			if _, err := os.Stat(filepath.Join(moduleRoot, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page.path, link)
			} else if address.Fragment != "" && !slices.Contains(anchors[target], address.Fragment) {
				t.Errorf("%s links to %s, but the anchors there are %v", page.path, link, anchors[target])
			}
			inReadme[target] = inReadme[target] || page.path == "README.md"
		}
	}
	for _, page := range pages {
		if path.Dir(page.path) == "docs" && !inReadme[page.path] {
			t.Errorf("README.md does not list %s", page.path)
		}
	}
}

func TestManualConfigurationsPassTheCheck(t *testing.T) {
	t.Parallel()
	examples := map[string]string{"deploy/config/portal.yaml": readSource(t, "deploy/config/portal.yaml")}
	for _, page := range readManual(t) {
		plan := manualPlans()[page.path]
		for _, block := range plan.toRun(page.blocksIn("yaml")) {
			examples[page.at(block.line)] = plan.substitute(block.text)
		}
	}
	for where, example := range examples {
		folder := t.TempDir()
		writeFiles(t, folder, map[string]string{"portal.yaml": example, "logo.svg": `<svg xmlns="http://www.w3.org/2000/svg"/>`})
		if printed, err := portalCommand(t, folder, exampleVariables, "check").CombinedOutput(); err != nil {
			t.Errorf("%s: %s", where, printed)
		}
	}
}

func TestManualListsEveryCommand(t *testing.T) {
	t.Parallel()
	_, listing, _ := strings.Cut(output(t, portalCommand(t, t.TempDir(), nil, "--help")), "Available Commands:\n")
	listing, _, _ = strings.Cut(listing, "\n\n")
	page := readSource(t, "docs/commands.md")
	for line := range strings.SplitSeq(listing, "\n") {
		if name := strings.Fields(line)[0]; name != "help" {
			wantText(t, "docs/commands.md", page, "`portal "+name)
		}
	}
}

var (
	makeTarget  = regexp.MustCompile(`^make ([a-z-]+)`)
	testFolder  = regexp.MustCompile(`\s(\./[\w/]+)`)
	testPattern = regexp.MustCompile(`-(run|bench)[ =]'?([^\s'/]+)`)
	testName    = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz|Example)\w*)\(`)
)

// These would take minutes to run, so only their names are checked.
func TestManualNamesRealTargetsAndTests(t *testing.T) {
	t.Parallel()
	makefile := readSource(t, "Makefile")
	for _, page := range readManual(t) {
		lines := slices.Clone(page.spans)
		for _, block := range page.shellBlocks() {
			for _, command := range block.commands() {
				lines = append(lines, command.text)
			}
		}
		for _, line := range lines {
			if target := makeTarget.FindStringSubmatch(line); target != nil && !strings.Contains(makefile, "\n"+target[1]+":") {
				t.Errorf("%s: the Makefile has no target for %q", page.path, line)
			}
			if strings.Contains(line, "go test ") && !findsTests(t, line) {
				t.Errorf("%s: %q would run nothing", page.path, line)
			}
		}
	}
}

func findsTests(t *testing.T, command string) bool {
	t.Helper()
	var names []string
	for _, folder := range testFolder.FindAllStringSubmatch(command, -1) {
		pkg, err := build.ImportDir(filepath.Join(moduleRoot, folder[1]), 0)
		if err != nil {
			return false
		}
		for _, file := range slices.Concat(pkg.TestGoFiles, pkg.XTestGoFiles) {
			for _, name := range testName.FindAllStringSubmatch(readSource(t, path.Join(folder[1], file)), -1) {
				names = append(names, name[1])
			}
		}
	}
	for _, flag := range testPattern.FindAllStringSubmatch(command, -1) {
		isBench, pattern := flag[1] == "bench", regexp.MustCompile(flag[2])
		selects := func(name string) bool {
			return strings.HasPrefix(name, "Benchmark") == isBench && pattern.MatchString(name)
		}
		if flag[2] != "^$" && !slices.ContainsFunc(names, selects) {
			return false
		}
	}
	return true
}
