package handlers

func (s *server) archiveRoutes() []route { return nil }
