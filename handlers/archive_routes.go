package handlers

import (
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/badge"
	"github.com/statusportal/portal/internal/feed"
	"github.com/statusportal/portal/internal/snapshot"
	"github.com/statusportal/portal/views"
)

func (s *server) archiveRoutes() []route {
	derived := func(path string, format snapshot.Format) route {
		return s.getFromAnywhere(path, func(c echo.Context) error { return s.serveDerived(c, path, format) })
	}
	return []route{
		s.getFromAnywhere("/history", s.monthPage),
		s.getFromAnywhere("/incidents/:id", s.permanentPage),
		derived(views.FeedRoute, snapshot.Format{ContentType: feed.ContentType, Render: feed.Render}),
		derived("/badge.svg", snapshot.Format{ContentType: badge.ContentType, Render: badge.Overall}),
		s.getFromAnywhere("/badge/:file", s.componentBadges()),
	}
}

// componentBadges knows each file ahead, so that a visitor cannot add to what is derived.
func (s *server) componentBadges() echo.HandlerFunc {
	formats := sync.OnceValue(func() map[string]snapshot.Format {
		byFile := make(map[string]snapshot.Format)
		for _, component := range s.Config.Catalog.Components {
			byFile[component.ID+".svg"] = snapshot.Format{ContentType: badge.ContentType, Render: badge.Component(component.ID)}
		}
		return byFile
	})
	return func(c echo.Context) error {
		file := status.NormalizeID(c.Param("file"))
		format, ok := formats()[file]
		if !ok {
			return badge.ErrUnknown()
		}
		return s.serveDerived(c, file, format)
	}
}
