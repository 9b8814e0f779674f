package handlers

func (s *server) alertAPIRoutes() []route { return nil }

func (s *server) alertRoutes() []route { return nil }
