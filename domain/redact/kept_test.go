package redact_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/statusportal/portal/domain/redact"
)

// honestProse has one case a line, most of them near misses of some finder.
//
//go:embed testdata/prose.txt
var honestProse string

func TestHonestProseIsKeptExactly(t *testing.T) {
	texts := append(strings.Split(honestProse, "\n"), "  Indented,\r\n\r\n\ttabbed and spaced.  \n", "Key:\nWe are on it")
	var rows []row
	for _, text := range texts {
		rows = append(rows, row{text, text})
	}
	checkRows(t, redact.Known{}, rows)
}

func TestHonestLinesDoNotCombineIntoFindings(t *testing.T) {
	if diff := cmp.Diff(honestProse, textOf(honestProse).String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
