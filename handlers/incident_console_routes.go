package handlers

func (s *server) incidentConsoleRoutes() []route { return nil }
