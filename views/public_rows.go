package views

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/domain/uptime"
)

// Rows keeps the HTML of each component's row until that row changes, as most
// of a long page is the same after a change. The zero Rows is ready. It is not
// safe for concurrent use.
type Rows struct {
	byComponent map[string]renderedRow
}

// A row is all that [componentRow] is given, so equal rows have the same HTML.
type row struct {
	status.ComponentView

	description string
	oldest      uptime.Date
	// history is nil for no bars.
	history *uptime.History
}

type renderedRow struct {
	row

	html string
}

func (r *Rows) of(component status.ComponentView, description string, summary *uptime.Summary) templ.Component {
	wanted := row{ComponentView: component, description: description}
	if summary != nil {
		wanted.oldest, wanted.history = summary.Oldest, summary.Components[component.ID]
	}
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		html, err := r.render(ctx, wanted)
		if err == nil {
			_, err = io.WriteString(w, html)
		}
		return err
	})
}

func (r *Rows) render(ctx context.Context, wanted row) (string, error) {
	if known := r.byComponent[wanted.ID]; known.row == wanted {
		return known.html, nil
	}
	var html strings.Builder
	if err := componentRow(wanted).Render(ctx, &html); err != nil {
		return "", err
	}
	if r.byComponent == nil {
		r.byComponent = make(map[string]renderedRow)
	}
	r.byComponent[wanted.ID] = renderedRow{wanted, html.String()}
	return html.String(), nil
}
