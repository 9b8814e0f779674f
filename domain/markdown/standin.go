package markdown

import (
	"strings"

	"github.com/statusportal/portal/domain/redact"
)

// A placeholder passes through the parser as a control character, which
// redacted text does not have. So it is a word like the one that it replaced,
// and its brackets start no link and no definition.
var standIns = newStandIns()

type standInSet struct {
	all                 string
	hide, restore, mark *strings.Replacer
}

func newStandIns() (s standInSet) {
	hide, restore, mark := []string{redact.CodeBracket, "<"}, []string{}, []string{}
	for i, placeholder := range redact.Placeholders() {
		standIn := string(rune(1 + i))
		s.all += standIn
		hide = append(hide, placeholder, standIn)
		restore = append(restore, standIn, placeholder)
		mark = append(mark, standIn, "<mark>"+placeholder+"</mark>")
	}
	s.hide, s.restore, s.mark = strings.NewReplacer(hide...), strings.NewReplacer(restore...), strings.NewReplacer(mark...)
	return s
}
