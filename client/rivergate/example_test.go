package rivergate_test

import (
	"encoding/json"
	"fmt"

	"github.com/statusportal/portal/client/rivergate"
)

func ExampleHints() {
	type RefundArgs struct {
		rivergate.Hints

		Order int `json:"order"`
	}

	stored, err := json.Marshal(RefundArgs{Hints: rivergate.Hints{Scope: "payments"}, Order: 17})
	fmt.Println(string(stored), err)
	// Output: {"portalScope":"payments","order":17} <nil>
}
