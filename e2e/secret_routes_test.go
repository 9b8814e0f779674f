package e2e

// A planting is a good request to a route, with SECRET in its free text. Its
// other fields, empty or null if they are optional, each get the secret in turn.
type planting struct {
	route, body string
	// isRefused marks one that cannot succeed: the route allows no secret, or takes no free text and is given no real id.
	isRefused bool
}

const (
	incidentForm = "message=SECRET&zone=UTC&start=&at=&key=&quiet="
	windowForm   = "reason=SECRET&zone=UTC&start=&end=&edit="
)

// plantings come in an order in which each can succeed. INCIDENT and UPDATE
// stand for the incident that was last opened and its first update, SERIES for
// the last series and OCCURRENCE for one of its windows.
func plantings() []planting {
	taken := func(route, body string) planting { return planting{route: route, body: body} }
	refused := func(route, body string) planting { return planting{route: route, body: body, isRefused: true} }
	return []planting{
		taken("/pause-control/activate", `{"scope": "trading", "reason": "SECRET", "expiresAt": null}`),
		taken("/pause-control/resume", `{"scope": "trading", "reason": "SECRET"}`),
		taken("/status/maintenance", `{"reason": "SECRET", "id": null, "scheduledStartAt": null, "estimatedEndAt": null, "affectedScopes": ["defi"]}`),
		taken("/status/maintenance/clear", `{"reason": "SECRET", "id": null}`),
		taken("/status/degradation", `{"componentId": "api", "reason": "SECRET", "impact": null, "estimatedRecoveryAt": null}`),
		taken("/status/degradation/clear", `{"componentId": "api", "reason": "SECRET"}`),

		taken("/incidents", `{"title": "SECRET", "message": "SECRET", "status": null, "impact": null, "components": ["api"],
			"startedAt": null, "resolvedAt": null, "pause": {"scope": "oracle", "reason": "SECRET", "expiresAt": null}}`),
		taken("/incidents/:id/correct", `{"title": "Now SECRET", "impact": null, "components": ["api"], "startedAt": null}`),
		taken("/incidents/:id/updates/:update/correct", `{"message": "[SECRET](https://example.com/SECRET)", "at": null}`),
		taken("/incidents/:id/updates", `{"message": "SECRET", "status": "resolved", "impact": null, "title": "Still SECRET", "at": null}`),
		taken("/incidents/:id/postmortem", "{\"message\": \"```\\nSECRET\\n```\", \"at\": null}"),
		taken("/incident-templates", `{"id": null, "name": "One SECRET", "title": "SECRET", "message": "SECRET", "status": null, "impact": null, "components": ["api"]}`),
		refused("/incident-templates/remove", `{"id": "none"}`),
		taken("/markdown/preview", `{"message": "SECRET"}`),

		taken("/status/maintenance/series", `{"reason": "SECRET", "id": null, "timeZone": "UTC", "frequency": "daily", "weekdays": null,
			"monthWeek": null, "startTime": "03:00", "duration": "1h", "firstDate": null, "lastDate": null, "affectedScopes": ["defi"]}`),
		refused("/status/maintenance/occurrence/move", `{"id": "none", "scheduledStartAt": null, "estimatedEndAt": null}`),
		taken("/status/maintenance/occurrence/skip", `{"id": "OCCURRENCE", "reason": "SECRET"}`),
		taken("/status/maintenance/series/remove", `{"id": "SERIES", "reason": "SECRET"}`),

		taken("/alerts/alertmanager", `{"receiver": "SECRET", "alerts": [
			{"status": "firing", "fingerprint": "a1", "generatorURL": "SECRET", "startsAt": null, "annotations": {"public_summary": "SECRET", "summary": "SECRET"},
				"labels": {"component": "api", "alertname": "SECRET", "severity": "SECRET", "SECRET": "SECRET"}},
			{"status": "firing", "labels": {"component": "SECRET", "alertname": "SECRET"}}]}`),
		taken("/signature-events", `{"source": "default", "events": [
			{"op": "verify", "principal": "ab", "role": "owner", "outcome": "error", "path": null, "cache": null, "time": null, "err": "SECRET"}]}`),
		taken("/escalation/release", `{"source": "default", "principal": "ab"}`),
		taken("/gate/job", `{"jobType": "SECRET", "scope": "trading"}`),
		refused("/heartbeats/:id", `{"note": "SECRET"}`),
		refused("/auth/login", `{"email": "ada@example.com", "password": "SECRET", "code": "SECRET"}`),

		taken("/console/pause", windowForm+"&scope=trading&expiresAt="),
		refused("/console/extend", "scope=none&id=&until="),
		taken("/console/resume", "scope=trading&reason=SECRET"),
		taken("/console/maintenance", windowForm+"&id=&affectedScopes=defi&blocking=false&scheduledStartAt=&estimatedEndAt="),
		taken("/console/maintenance/clear", "id=WINDOW&reason=SECRET"),
		taken("/console/degradation", windowForm+"&componentId=api&impact=partial_outage&estimatedRecoveryAt="),
		taken("/console/degradation/clear", "componentId=api&reason=SECRET"),

		taken("/console/incidents/new", incidentForm+"&title=SECRET&status=identified&impact=minor&components=api&pause.scope=&pauseFor="),
		taken("/console/incidents/:id/update", incidentForm+"&title=Now+SECRET&status=monitoring&impact=major&components=api&pause.scope="),
		taken("/console/incidents/:id/correct", "title=Still+SECRET&impact=minor&components=api&zone=UTC&start=&key="),
		taken("/console/incidents/:id/updates/:update/correct", "message=Now+SECRET&zone=UTC&start=&key="),
		taken("/console/incidents/:id/resume", "scope=oracle&resume=oracle&reason=SECRET"),
		taken("/console/incidents/:id/resolve", incidentForm),
		taken("/console/incidents/:id/postmortem", incidentForm),
		taken("/console/incident-templates/edit", "id=&name=Two+SECRET&title=SECRET&message=SECRET&status=&impact=&components=api"),
		refused("/console/incident-templates/remove", "id=none"),

		taken("/console/calendar/series", "reason=SECRET&id=&timeZone=UTC&frequency=weekly&interval=1&weekdays=monday&startTime=03:00&duration=1h"+
			"&firstDate=&lastDate=&affectedScopes=defi&blocking=false"),
		refused("/console/calendar/move", "id=none&zone=UTC&scheduledStartAt=&estimatedEndAt="),
		refused("/console/calendar/skip", "id=none"),
		taken("/console/calendar/remove", "id=SERIES"),

		refused("/console/alerts/dismiss", "id=none"),
		taken("/console/escalation/release", "source=default&principal=ab"),
		taken("/console/dependencies/probe", "id="),
		refused("/console/notices/retry", "id=0&list="),
		refused("/console/notices/test", "id=none"),
		taken("/console/notices/secret", "id=none"),
		refused("/console/notices/subscribers/remove", "email=nobody@example.com"),

		refused("/console/operators", "email=SECRET&role=ADMIN"),
		refused("/console/operators/role", "id=none&newRole=ADMIN"),
		refused("/console/operators/reset", "id=none"),
		refused("/console/operators/remove", "id=none"),
		refused("/console/invitations/revoke", "id=none"),
		refused("/console/tokens", "name=SECRET&role=SERVICE&lifetime="),
		refused("/console/tokens/revoke", "id=none"),
		refused("/console/account/password", "password=SECRET&code=SECRET&newPassword=SECRET&newPasswordAgain=SECRET"),
		refused("/console/account/recovery-codes", "renewPassword=SECRET&renewCode=SECRET"),
		refused("/console/enrol/:secret", "email=SECRET&password=SECRET&passwordAgain=SECRET&code=SECRET"),
		refused("/console/sign-in", "email=SECRET&password=SECRET&code=SECRET&next=SECRET"),

		refused("/subscribe", "email=SECRET&about=chosen&components=api&groups="),
		refused("/subscribe/confirm/:token", "note=SECRET"),
		refused("/subscription/:token", "about=chosen&components=api&groups="),
		taken("/unsubscribe/:token", "List-Unsubscribe=SECRET"),

		taken("/console/sign-out", "next="),
	}
}
