package incident

import (
	"cmp"

	"github.com/statusportal/portal/domain/redact"
)

// The limits on templates.
const (
	MaxTemplates          = 100
	MaxTemplateNameLength = 100
)

// A Template is wording that is kept ready. All but its name may be empty.
type Template struct {
	ID         string          `json:"id"`
	Name       redact.Text     `json:"name"`
	Title      redact.Text     `json:"title"`
	Message    redact.Markdown `json:"message"`
	Status     Status          `json:"status"`
	Impact     Impact          `json:"impact"`
	Components []string        `json:"components"`
}

// Check refuses a status or an impact that no incident could be given.
func (t Template) Check() error { return cmp.Or(t.Status.check(), t.Impact.check()) }
