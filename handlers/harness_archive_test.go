package handlers_test

import "github.com/statusportal/portal/internal/archive"

func (p *portal) newArchive() *archive.Archive { return archive.New(p.service) }
