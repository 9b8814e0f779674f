package sigstack

import (
	"slices"

	"github.com/statusportal/portal/domain/sigobserve"
)

// other stands for any value that sigobserve does not define. An event's fields
// are plain strings, so without it a caller could mint series or forge log fields.
const other = "other"

// A vocabulary is the closed set of values of one field. Its last word stands
// for everything outside it.
type vocabulary[T ~string] []T

func (v vocabulary[T]) index(value T) int {
	if i := slices.Index(v, value); i >= 0 {
		return i
	}
	return len(v) - 1
}

func (v vocabulary[T]) word(value T) string { return string(v[v.index(value)]) }

// vocabularies holds all that a label or an audit field may say.
type vocabularies struct {
	ops      vocabulary[sigobserve.Op]
	roles    vocabulary[sigobserve.Role]
	outcomes vocabulary[sigobserve.Outcome]
	paths    vocabulary[sigobserve.Path]
	caches   vocabulary[sigobserve.CacheResult]
	levels   vocabulary[sigobserve.Level]
	reasons  vocabulary[sigobserve.Reason]
}

func newVocabularies() vocabularies {
	return vocabularies{
		ops:      append(sigobserve.Ops(), other),
		roles:    sigobserve.Roles(),
		outcomes: append(sigobserve.Outcomes(), other),
		paths:    append(sigobserve.Paths(), other),
		caches:   append(sigobserve.CacheResults(), other),
		levels:   []sigobserve.Level{sigobserve.LevelNormal, sigobserve.LevelSoft, sigobserve.LevelBlocked, other},
		reasons: []sigobserve.Reason{
			sigobserve.ReasonRate, sigobserve.ReasonInvalidSignatureRate, sigobserve.ReasonErrorRate,
			sigobserve.ReasonBlockExpired, sigobserve.ReasonQuietPeriod, sigobserve.ReasonReleased, other,
		},
	}
}
