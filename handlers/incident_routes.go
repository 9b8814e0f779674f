package handlers

func (s *server) incidentAPIRoutes() []route { return nil }
