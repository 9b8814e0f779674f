package handlers

func (s *server) accountRoutes() []route { return nil }
