package handlers

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/statusportal/portal/domain/access"
	"github.com/statusportal/portal/domain/fault"
	"github.com/statusportal/portal/internal/service"
)

// An alertWebhook is what the portal reads of Alertmanager's and Grafana's body.
type alertWebhook struct {
	Alerts []json.RawMessage `json:"alerts"`
}

func (s *server) receiveAlerts(c echo.Context, caller access.Caller) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	var webhook alertWebhook
	if err := json.Unmarshal(body, &webhook); err != nil || webhook.Alerts == nil {
		return fault.New(fault.Malformed, "The body must be the webhook of Alertmanager or Grafana: a JSON object with a list called alerts.")
	}
	var alerts []service.IncomingAlert
	for _, raw := range webhook.Alerts {
		if alert, ok := readAlert(raw); ok {
			alerts = append(alerts, alert)
		}
	}
	tally, err := s.Service.ReceiveAlerts(c.Request().Context(), caller, alerts)
	if err != nil {
		return err
	}
	s.stampState(c.Response().Header())
	return sendJSON(c, http.StatusOK, struct {
		service.AlertTally
		Unreadable int `json:"unreadable"`
	}{tally, len(webhook.Alerts) - len(alerts)})
}

// readAlert takes what it can: a sender does not retry a refusal, which would
// lose the whole batch. An alert needs only a status, and something to know it by.
func readAlert(raw json.RawMessage) (service.IncomingAlert, bool) {
	var sent struct {
		Status, Fingerprint string
		Labels, Annotations map[string]string
		StartsAt, EndsAt    string
	}
	// The JSON is valid, so the decoder only leaves out values of the wrong type.
	_ = json.Unmarshal(raw, &sent)

	alert := service.IncomingAlert{
		Fingerprint: sent.Fingerprint, Resolved: strings.EqualFold(sent.Status, "resolved"), Labels: sent.Labels, Annotations: sent.Annotations,
	}
	// A time that does not parse is zero, as one that was left out.
	alert.StartsAt, _ = time.Parse(time.RFC3339, sent.StartsAt)
	alert.EndsAt, _ = time.Parse(time.RFC3339, sent.EndsAt)
	hasStatus := alert.Resolved || strings.EqualFold(sent.Status, "firing")
	return alert, hasStatus && (sent.Fingerprint != "" || len(sent.Labels) > 0)
}
