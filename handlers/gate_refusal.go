package handlers

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/status"
	"github.com/statusportal/portal/internal/plainjson"
)

// maxHeaderDetail is in characters, which take up to 12 bytes once escaped. By
// default, nginx has 4 KiB for all of an answer's headers.
const maxHeaderDetail = 200

// sendRefusal answers with JSON whatever the client accepts, as every gate does.
func sendRefusal(c echo.Context, asked gateQuestion, refusal status.Refusal) error {
	header := c.Response().Header()
	header.Set("Content-Type", "application/problem+json")
	header.Set("Retry-After", strconv.Itoa(refusal.RetryAfterSeconds))
	if !asked.deny403 {
		return sendJSON(c, refusal.Status, refusal)
	}
	repeated, err := refusalAsHeader(refusal)
	if err != nil {
		return err
	}
	header.Set("X-Portal-Problem", repeated)
	return sendJSON(c, http.StatusForbidden, refusal)
}

// refusalAsHeader returns short JSON in printable ASCII.
func refusalAsHeader(refusal status.Refusal) (string, error) {
	if detail := []rune(refusal.Detail); len(detail) > maxHeaderDetail {
		refusal.Detail = string(detail[:maxHeaderDetail-1]) + "…"
	}
	encoded, err := plainjson.Marshal(refusal)
	if err != nil {
		return "", err
	}
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit <= '~' {
			ascii.WriteRune(rune(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return ascii.String(), nil
}
