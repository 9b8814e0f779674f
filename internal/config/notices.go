package config

import (
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
)

const (
	// MaxChannels is how many entries notify may have.
	MaxChannels = 32
	// WebhookSecretPrefix begins a webhook's secret, and is followed by its key in base64.
	WebhookSecretPrefix = "whsec_"

	minWebhookKey, maxWebhookKey = 24, 64
)

// Notices say where to send word of changes.
type Notices struct {
	// Email is nil if the portal sends no mail.
	Email    *Email
	Channels []Channel
}

// A ChannelType says what a channel's URL expects.
type ChannelType string

// The types.
const (
	Webhook ChannelType = "webhook"
	Slack   ChannelType = "slack"
	Discord ChannelType = "discord"
)

// A Channel is where operators hear of changes.
type Channel struct {
	Type ChannelType
	// Name is empty if none was given.
	Name string
	URL  Secret
	// Secret signs a webhook. If it is not set, the portal's own does.
	Secret Secret
}

// HasEmail reports whether the portal can send mail.
func (n Notices) HasEmail() bool { return n.Email != nil }

// Secrets returns what the redactor must know, be it from a variable or from the file itself.
func (n Notices) Secrets() []string {
	var secrets []string
	if n.HasEmail() {
		secrets = append(databaseSecrets(n.Email.URL.Reveal()), n.Email.Password.Reveal())
	}
	for _, channel := range n.Channels {
		secrets = append(secrets, databaseSecrets(channel.URL.Reveal())...)
		secrets = append(secrets, channel.Secret.Reveal(), strings.TrimPrefix(channel.Secret.Reveal(), WebhookSecretPrefix))
	}
	return distinct(secrets)
}

func readNotices(email, notify value) Notices {
	notices := Notices{Email: readEmail(email)}
	names, urls := idSet{}, idSet{}
	for _, entry := range notify.list() {
		notices.Channels = append(notices.Channels, readChannel(entry.mapping(), names, urls))
	}
	if len(notices.Channels) > MaxChannels {
		notify.report("may have at most %d entries", MaxChannels)
	}
	return notices
}

func readChannel(fields *mapping, names, urls idSet) Channel {
	name, secret := fields.key("name"), fields.key("secret")
	channel := Channel{
		Type:   choice(fields.required("type"), "", Webhook, Slack, Discord),
		Name:   name.label(""),
		URL:    readChannelURL(fields.required("url"), urls),
		Secret: readWebhookSecret(secret),
	}
	if line, taken := names.claim(strings.ToLower(channel.Name), name); taken && channel.Name != "" {
		name.report("%s is already used on line %d", name.written(), line)
	}
	if secret.given() && (channel.Type == Slack || channel.Type == Discord) {
		secret.report("is only for the type webhook, since %s checks no signature", channel.Type)
	}
	return channel
}

func readChannelURL(v value, urls idSet) Secret {
	text, ok := v.scalar("text")
	if !ok {
		return Secret{}
	}
	if address, ok := parseServerURL(text); !ok || (address.Scheme != "https" && address.Scheme != "http") {
		v.report("must be a URL that starts with https:// or http://")
	} else if line, taken := urls.claim(text, v); taken {
		v.report("is the same as on line %d, so each notice would arrive twice", line)
	}
	return NewSecret(text)
}

// parseServerURL accepts a URL that has a host, and a port that is in range if it has one.
func parseServerURL(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" {
		return nil, false
	}
	port, err := strconv.ParseUint(address.Port(), 10, 16)
	return address, address.Port() == "" || (err == nil && port > 0)
}

func readWebhookSecret(v value) Secret {
	text, ok := v.scalar("text")
	if !ok {
		return Secret{}
	}
	encoded, hasPrefix := strings.CutPrefix(text, WebhookSecretPrefix)
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !hasPrefix || err != nil || len(key) < minWebhookKey || len(key) > maxWebhookKey {
		v.report("must be %s followed by %d to %d random bytes in base64, as from `openssl rand -base64 32`",
			WebhookSecretPrefix, minWebhookKey, maxWebhookKey)
	}
	return NewSecret(text)
}
