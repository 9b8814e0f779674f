package handlers

import (
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/openapi"
	"github.com/statusportal/portal/internal/snapshot"
)

// openAPIRoute serves the API's description. It is put together at the first request, which spares every start.
func (s *server) openAPIRoute() route {
	prepare := sync.OnceValues(func() (*snapshot.Resource, error) {
		document, err := openapi.Document(s.Site.URL(""))
		if err != nil {
			return nil, err
		}
		return snapshot.NewAsset(document, echo.MIMEApplicationJSON, "").Unversioned(), nil
	})
	return s.getFromAnywhere("/openapi.json", func(c echo.Context) error {
		document, err := prepare()
		if err != nil {
			return err
		}
		document.ServeHTTP(c.Response(), c.Request())
		return nil
	})
}
