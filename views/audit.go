package views

import (
	"strings"

	"github.com/statusportal/portal/domain/access"
)

const (
	failedSignIn = "signin.fail"
	// auditReasonLength keeps a pasted log from filling the page.
	auditReasonLength = 600
)

// describeAudit words an entry. The reason is its detail, unless the headline holds that.
func describeAudit(entry access.AuditEntry) (headline, reason string) {
	phrase, detail := auditPhrase(entry), entry.Detail.Shorten(auditReasonLength).String()
	headline = strings.TrimSpace(strings.NewReplacer("{target}", entry.Target, "{detail}", detail).Replace(phrase))
	if strings.Contains(phrase, "{detail}") {
		return headline, ""
	}
	return headline, detail
}

func auditPhrase(entry access.AuditEntry) string {
	phrase, known := auditPhrases[entry.Action]
	switch {
	case !known:
		// A newer replica may have written it.
		return entry.Action + " {target}"
	case entry.Action == failedSignIn && entry.Target == "":
		return "Tried to sign in: {detail}"
	default:
		return phrase
	}
}

var auditPhrases = map[string]string{
	"pause.activate":      "Paused {target}",
	"pause.resume":        "Resumed {target}",
	"maintenance.set":     "Set maintenance {target}",
	"maintenance.clear":   "Cleared maintenance {target}",
	"degradation.declare": "Declared a degradation of {target}",
	"degradation.clear":   "Cleared the degradation of {target}",
	"lock.extend":         "Extended the lock {target}",
	"series.set":          "Set the recurring maintenance {target}",
	"series.remove":       "Removed the recurring maintenance {target}",
	"occurrence.skip":     "Skipped the maintenance {target}",
	"occurrence.move":     "Moved the maintenance {target}",

	"incident.open":      "Opened the incident {target}",
	"incident.update":    "Updated the incident {target}",
	"incident.correct":   "Corrected the incident {target}",
	"incident.import":    "Imported {detail}",
	"template.save":      "Saved the template {target}",
	"template.remove":    "Removed the template {target}",
	"alert.dismiss":      "Dismissed the alert {target}",
	"escalation.release": "Released {target}",
	"notice.test":        "Sent a test notice to {target}",
	"notice.retry":       "Retried the notice {target}",
	"notice.reveal":      "Viewed the webhooks' signing secret",
	"subscriber.remove":  "Removed a subscriber",

	"backup.restore": "Restored the backup of {target}",

	"session.start":   "Signed in {detail}",
	"session.end":     "Signed out",
	"jwt.issue":       "Signed in to the API {detail}",
	failedSignIn:      "Tried to sign in as {target}: {detail}",
	"password.change": "Changed their password {detail}",
	"recovery.renew":  "Renewed their recovery codes {detail}",

	"invitation.create": "Invited {target} {detail}",
	"invitation.revoke": "Revoked the link for {target}",
	"user.enrol":        "Set up their account {detail}",
	"user.add":          "Added {target} {detail}",
	"user.reset":        "Reset {target} {detail}",
	"user.remove":       "Removed {target}",
	"role.set":          "Changed the role of {target} to {detail}",
	"token.create":      "Created the token “{target}” {detail}",
	"token.revoke":      "Revoked the token “{target}”",
}

// auditOrigin marks a token as one, since its name could pass for an operator's.
func auditOrigin(entry access.AuditEntry) string {
	origin := entry.Actor.Name
	if entry.Actor.IsToken() {
		origin = "token “" + origin + "”"
	}
	if entry.Address != "" {
		origin += " · from\u00a0" + entry.Address
	}
	return origin
}
