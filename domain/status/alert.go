package status

// An Alert is a monitoring system's word that a component is not working well.
type Alert struct{}

func alertProblems(*Catalog, Facts) []problem { return nil }
