package handlers

func (s *server) accountRoutes() []route {
	return []route{
		get(enrolRoute+":secret", s.inBrowser(s.enrolForm)),
		post(enrolRoute+":secret", s.inBrowser(s.enrol)),
	}
}
