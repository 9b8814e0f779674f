package handlers

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

// A changeForm is one of the forms that publish a reason, after a preview.
type changeForm struct {
	route string
	page  func(views.Console, views.Draft) templ.Component
	// fill sets the values that the form opens with: those of what the query names, if anything.
	fill func(form *formFields, situation *status.Situation, query url.Values)
	read func(form *formFields) service.Request
	done string
}

func (s *server) openChangeForm(kind changeForm) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		current, err := s.snapshot()
		if err != nil {
			return err
		}
		form := blankFields(s.Site.Zone)
		kind.fill(form, current.Situation, c.QueryParams())
		if form.ambiguous {
			form = blankFields(time.UTC)
			kind.fill(form, current.Situation, c.QueryParams())
		}
		draft := views.Draft{Form: views.Form{Values: form.Values}, Catalog: current.Situation.Catalog}
		return s.render(c, http.StatusOK, kind.page(s.console(c, caller), draft))
	}
}

// postChangeForm publishes what the operator has seen in a preview. Anything
// else gets the form back, as it was typed, with a preview or a problem.
func (s *server) postChangeForm(kind changeForm) callerHandler {
	return func(c echo.Context, caller access.Caller) error {
		current, err := s.snapshot()
		if err != nil {
			return err
		}
		typed := c.Request().PostForm
		request, preview, err := s.previewChange(c, caller, kind)
		if err == nil && typed.Has(views.PublishField) {
			if err = checkAgreed(typed, preview); err == nil {
				_, err = s.Service.Submit(c.Request().Context(), caller, request)
			}
			if err == nil {
				return s.redirectDone(c, views.OverviewTab, kind.done)
			}
		}
		code, form := s.postedForm(c, err)
		draft := views.Draft{Form: form, Catalog: current.Situation.Catalog, Preview: preview}
		return s.render(c, code, kind.page(s.console(c, caller), draft))
	}
}

func (s *server) previewChange(c echo.Context, caller access.Caller, kind changeForm) (service.Request, *views.Preview, error) {
	form := postedFields(c.Request().PostForm, time.Now())
	request := kind.read(form)
	if form.err != nil {
		return nil, nil, form.err
	}
	preview, err := s.Service.Preview(c.Request().Context(), caller, request)
	if err != nil {
		return nil, nil, err
	}
	return request, &views.Preview{
		Reason: preview.Reason, Before: preview.Before, After: preview.After, Repeat: preview.Repeat,
		Fingerprint: fingerprint(form.Values, preview.Reason.Text.String()),
	}, nil
}

func checkAgreed(typed url.Values, preview *views.Preview) error {
	if typed.Get(views.PublishField) != preview.Fingerprint {
		return fault.New(fault.Conflict, "Nothing is published yet, as the form changed after its preview. Check the new preview, then publish.")
	}
	if preview.LocksEverything() && !typed.Has(views.ConfirmField) {
		return fault.New(fault.Invalid, "This locks everything. Tick the box in the preview to confirm, then publish.")
	}
	return nil
}

// fingerprint stands for the fields of a form, with its reason as the public would read it.
func fingerprint(typed url.Values, publicText string) string {
	shown := maps.Clone(typed)
	shown.Del(views.PublishField)
	shown.Del(views.ConfirmField)
	shown.Set("reason", publicText)
	sum := sha256.Sum256([]byte(shown.Encode()))
	return hex.EncodeToString(sum[:8])
}
