package fleet

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"time"

	"github.com/statusportal/portal/domain/escalation"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/domain/sigreport"
)

// maxVerdicts bounds what each application instance downloads, at about 2.5 MB.
// Past it the oldest soft principals are left out first, and the blocked last.
const maxVerdicts = 10_000

// Verdicts are a [sigreport.Verdicts] in JSON, ready but for the time.
type Verdicts struct {
	// ETag is the same on each replica that has the same verdicts.
	ETag string
	// members lacks the opening brace.
	members []byte
}

// Encode writes the verdicts as of now.
func (v Verdicts) Encode(w io.Writer, now time.Time) error {
	if _, err := io.WriteString(w, `{"now":"`+now.UTC().Format(time.RFC3339Nano)+`",`); err != nil {
		return err
	}
	_, err := w.Write(v.members)
	return err
}

// Verdicts returns what the clients of a source poll for.
func (f *Fleet) Verdicts(source string) (Verdicts, error) {
	s, err := f.find(source, fault.NotFound)
	if err != nil {
		return Verdicts{}, err
	}
	return s.view().verdicts()
}

// Principals lists who is above normal in a source, or in all if it is empty.
func (f *Fleet) Principals(source string) ([]sigreport.Standing, error) {
	sources, err := f.findOrAll(source)
	if err != nil {
		return nil, err
	}
	list := []sigreport.Standing{}
	for _, s := range sources {
		list = append(list, reported(s.name, s.view().standings)...)
	}
	return list, nil
}

func encodeVerdicts(source string, policy escalation.Config, standings []escalation.Standing, releases []sigreport.Release) (Verdicts, error) {
	body, err := json.Marshal(struct {
		sigreport.Verdicts

		// Now hides the field of that name.
		Now *time.Time `json:"now,omitempty"`
	}{Verdicts: sigreport.Verdicts{
		Source: source, Policy: policy, Principals: reported(source, standings[:min(len(standings), maxVerdicts)]), Releases: releases,
	}})
	if err != nil {
		return Verdicts{}, err
	}
	sum := sha256.Sum256(body)
	return Verdicts{ETag: `W/"` + base64.RawURLEncoding.EncodeToString(sum[:12]) + `"`, members: append(body[1:], '\n')}, nil
}

func reported(source string, standings []escalation.Standing) []sigreport.Standing {
	list := make([]sigreport.Standing, len(standings))
	for i, s := range standings {
		list[i] = sigreport.Standing{Source: source, Principal: s.Principal, Level: s.Level, Reason: s.Reason, Since: s.Since, Until: s.Until}
	}
	return list
}
