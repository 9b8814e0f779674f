package incident

import "slices"

// Equal reports whether two updates say the same.
func (u Update) Equal(other Update) bool {
	return u.ID == other.ID && u.Status == other.Status && u.Message == other.Message &&
		u.At.Equal(other.At) && u.CreatedAt.Equal(other.CreatedAt) && u.UpdatedAt.Equal(other.UpdatedAt) &&
		slices.Equal(u.Shifts, other.Shifts) && u.Impact == other.Impact &&
		slices.Equal(u.Components, other.Components) && (u.Components == nil) == (other.Components == nil)
}

// saysSameAs leaves out when and by whom the two were written.
func (i *Incident) saysSameAs(other *Incident) bool {
	return i.Title == other.Title && i.Status == other.Status && i.Impact == other.Impact &&
		slices.Equal(i.Components, other.Components) &&
		i.StartedAt.Equal(other.StartedAt) && i.ResolvedAt.Equal(other.ResolvedAt) &&
		i.ScheduledFor.Equal(other.ScheduledFor) && i.ScheduledUntil.Equal(other.ScheduledUntil) &&
		slices.EqualFunc(i.Updates, other.Updates, Update.Equal)
}
