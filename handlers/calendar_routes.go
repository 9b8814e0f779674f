package handlers

func (s *server) calendarAPIRoutes() []route { return nil }

func (s *server) calendarRoutes() []route { return nil }
