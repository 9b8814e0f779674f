package sigstack

import "sync"

// A vector is a Prometheus vector whose series have the type S.
type vector[S any] interface {
	WithLabelValues(...string) S
}

// lazy returns a function that makes one series of a source on its first call.
// Asking the vector each time would hash the labels under a lock, and making
// every series at once would export hundreds that never move.
func lazy[S any](family vector[S], source Source, further ...string) func() S {
	values := append([]string{source.Network, source.Channel, source.Namespace}, further...)
	return sync.OnceValue(func() S { return family.WithLabelValues(values...) })
}

// lazyEach returns a [lazy] series for each value of the last label, in the vocabulary's order.
func lazyEach[S any, T ~string](family vector[S], source Source, last vocabulary[T], before ...string) []func() S {
	series := make([]func() S, len(last))
	for i, word := range last {
		series[i] = lazy(family, source, append(before, string(word))...)
	}
	return series
}
