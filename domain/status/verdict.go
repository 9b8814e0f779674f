package status

// Differs reports whether the facts tell two states apart, as they keep only what is amiss.
func (s DependencyState) Differs(other DependencyState) bool {
	return s != other && (s.IsAmiss() || other.IsAmiss())
}
