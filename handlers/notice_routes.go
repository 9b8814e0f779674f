package handlers

func (s *server) noticeRoutes() []route { return nil }
