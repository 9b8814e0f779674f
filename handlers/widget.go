package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/static"
)

// widgetRoute serves the banner's script. Other sites link it without a version,
// so it is cached briefly, and it is not rate-limited, as each of their pages loads it.
func widgetRoute() route {
	file := static.Files()["widget.js"]
	script := snapshot.NewAsset(file.Content, file.MediaType, file.Version).Unversioned()
	return getUnlimited("/widget.js", func(c echo.Context) error {
		// A page that is cross-origin isolated loads nothing that does not say so.
		c.Response().Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		script.ServeHTTP(c.Response(), c.Request())
		return nil
	})
}
