package plainjson_test

import (
	"math"
	"testing"

	"github.com/statusportal/portal/internal/plainjson"
)

func TestMarshalEscapesOnlyWhatJSONRequires(t *testing.T) {
	got, err := plainjson.Marshal([]string{"Q&A <5 s >", "\"支付\"\n"})
	if want := `["Q&A <5 s >","\"支付\"\n"]`; err != nil || string(got) != want {
		t.Errorf("Marshal() = %s, %v, want %s", got, err, want)
	}
}

func TestMarshalReportsWhatJSONCannotHold(t *testing.T) {
	if got, err := plainjson.Marshal(math.NaN()); err == nil {
		t.Errorf("Marshal(NaN) = %s, want an error", got)
	}
}
