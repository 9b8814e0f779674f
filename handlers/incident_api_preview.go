package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/markdown"
)

func (s *server) previewMarkdownJSON(c echo.Context, caller access.Caller) error {
	var body struct {
		Message string `json:"message"`
	}
	if err := s.decodeJSON(c, &body); err != nil {
		return err
	}
	preview, err := s.Service.PreviewMessage(c.Request().Context(), caller, body.Message)
	if err != nil {
		return err
	}

	type part struct {
		Text    string `json:"text"`
		Removed bool   `json:"removed"`
	}
	parts := make([]part, len(preview.Parts))
	for i, found := range preview.Parts {
		parts[i] = part(found)
	}
	return sendJSON(c, http.StatusOK, struct {
		Markdown string `json:"markdown"`
		HTML     string `json:"html"`
		Parts    []part `json:"parts"`
		Dropped  bool   `json:"dropped"`
	}{preview.Markdown.String(), markdown.HTML(preview.Markdown), parts, preview.Dropped})
}
