package config

// Notices say where to send word of changes.
type Notices struct{}

func readNotices(_, _ value) Notices { return Notices{} }

// HasEmail reports whether the portal can send mail.
func (Notices) HasEmail() bool { return false }
