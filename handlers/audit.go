package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/internal/store"
	"github.com/statusportal/portal/views"
)

func (s *server) audit(c echo.Context, caller access.Caller) error {
	load := func(page store.Page) ([]access.AuditEntry, error) {
		return s.Auth.Audit(c.Request().Context(), caller, page)
	}
	entries, pager, err := paged(c, load, func(entry access.AuditEntry) int64 { return entry.ID })
	if err != nil {
		return err
	}
	return s.render(c, http.StatusOK, views.AuditPage(s.console(c, caller), entries, pager))
}
