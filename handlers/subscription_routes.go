package handlers

func (s *server) subscriptionRoutes() []route { return nil }
