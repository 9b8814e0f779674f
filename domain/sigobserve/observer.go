package sigobserve

// An ObserverFunc is a function that serves as an [Observer].
type ObserverFunc func(Event)

// Observe calls f.
func (f ObserverFunc) Observe(e Event) { f(e) }

// Fanout returns an observer that tells each of observers in turn. It skips nil
// ones, and returns nil if none is left, which keeps an unused hook free.
func Fanout(observers ...Observer) Observer {
	var all fanout
	for _, o := range observers {
		if o != nil {
			all = append(all, o)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	default:
		return all
	}
}

type fanout []Observer

func (f fanout) Observe(e Event) {
	for _, o := range f {
		o.Observe(e)
	}
}
