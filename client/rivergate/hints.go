package rivergate

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/riverqueue/river/rivertype"

	"github.com/statusportal/portal/domain/status"
)

// Hints tell the gate what a job's kind does not. Embed them in a job's args,
// or give them to [WithKind].
type Hints struct {
	// Scope takes the place of the kind up to its first dot.
	Scope string `json:"portalScope,omitempty"`
	// EssentialRecovery jobs repair the system, and so run whatever its state.
	EssentialRecovery bool `json:"portalEssentialRecovery,omitempty"`
}

// describe reads the hints from the stored args, as River shows a middleware no others.
func (m *Middleware) describe(row *rivertype.JobRow) (status.Job, error) {
	hints := m.kinds[row.Kind]
	// Most args have no hints, and need not be parsed a second time.
	if bytes.HasPrefix(row.EncodedArgs, []byte("{")) && bytes.Contains(row.EncodedArgs, []byte(`"portal`)) {
		if err := json.Unmarshal(row.EncodedArgs, &hints); err != nil {
			return status.Job{}, fmt.Errorf("read the gate's hints in the args of %s: %w", row.Kind, err)
		}
	}
	return status.Job{Type: row.Kind, Scope: hints.Scope, EssentialRecovery: hints.EssentialRecovery}, nil
}
