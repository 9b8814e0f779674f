package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/incident"
	"github.com/statusportal/portal/internal/service"
	"github.com/statusportal/portal/views"
)

func findTemplate(templates []incident.Template, id string) (incident.Template, bool) {
	if i := slices.IndexFunc(templates, func(template incident.Template) bool { return template.ID == id }); i >= 0 {
		return templates[i], true
	}
	return incident.Template{}, false
}

func (s *server) templateList(c echo.Context, caller access.Caller) error {
	return s.renderTemplates(c, caller, nil)
}

func (s *server) renderTemplates(c echo.Context, caller access.Caller, refusal error) error {
	templates, err := s.Service.Templates(c.Request().Context())
	if err != nil {
		return err
	}
	code, form := s.postedForm(c, refusal)
	return s.render(c, code, views.TemplateListPage(s.console(c, caller), templates, form))
}

func (s *server) openTemplateForm(c echo.Context, caller access.Caller) error {
	form, template := keyedFields(s.Site.Zone), incident.Template{}
	if id := c.QueryParam("id"); id != "" {
		templates, err := s.Service.Templates(c.Request().Context())
		if err != nil {
			return err
		}
		var found bool
		if template, found = findTemplate(templates, id); !found {
			return fault.New(fault.NotFound, "There is no template with that id.")
		}
	}
	form.Set("id", template.ID)
	form.Set("name", template.Name.String())
	adoptParticulars(form, template)
	return s.renderTemplateForm(c, caller, http.StatusOK, views.Form{Values: form.Values})
}

func (s *server) renderTemplateForm(c echo.Context, caller access.Caller, code int, form views.Form) error {
	current, err := s.snapshot()
	if err != nil {
		return err
	}
	return s.render(c, code, views.TemplateFormPage(s.console(c, caller), views.Draft{Form: form, Catalog: current.Situation.Catalog}))
}

func (s *server) saveTemplate(c echo.Context, caller access.Caller) error {
	typed := &formFields{Values: c.Request().PostForm}
	request := service.SaveTemplate{
		ID: typed.optional("id"), Name: typed.Get("name"), Title: typed.Get("title"), Message: typed.text("message"),
		Status: typed.Get("status"), Impact: typed.Get("impact"), Components: typed.Values["components"],
	}
	// The fields hold the form's key, so only the same form with the same text is a repeat.
	if _, err := s.Service.WriteTemplate(c.Request().Context(), caller, request, fingerprint(typed.Values, "")); err != nil {
		code, form := s.postedForm(c, err)
		return s.renderTemplateForm(c, caller, code, form)
	}
	return s.redirectDone(c, views.TemplatesRoute, "The template is saved.")
}

func (s *server) removeTemplate(c echo.Context, caller access.Caller) error {
	if _, err := s.Service.WriteTemplate(c.Request().Context(), caller, service.RemoveTemplate{ID: c.Request().PostForm.Get("id")}, ""); err != nil {
		return s.renderTemplates(c, caller, err)
	}
	return s.redirectDone(c, views.TemplatesRoute, "The template is removed.")
}
