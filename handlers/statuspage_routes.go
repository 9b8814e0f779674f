package handlers

func (s *server) statuspageRoutes() []route { return nil }
