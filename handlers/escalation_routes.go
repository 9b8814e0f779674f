package handlers

func (s *server) escalationAPIRoutes() []route { return nil }

func (s *server) escalationRoutes() []route { return nil }
