package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/statusportal/portal/internal/config"
	"github.com/statusportal/portal/internal/notify/hook"
	"github.com/statusportal/portal/internal/notify/retry"
	"github.com/statusportal/portal/internal/plainjson"
	"github.com/statusportal/portal/internal/store"
)

const webhookKeyPurpose = "webhooks"

// A channel has a name, and an id that its place in the file has no part in.
type channel struct {
	config.Channel

	id string
}

// identify goes by the name if there is one, so that a URL can be replaced and its failures retried.
func (n *Notifier) identify(configured []config.Channel) []channel {
	labels := map[config.ChannelType]string{config.Webhook: "Webhook", config.Slack: "Slack", config.Discord: "Discord"}
	channels := make([]channel, len(configured))
	for i, c := range configured {
		hash := n.keys.hash("channel", cmp.Or(strings.ToLower(c.Name), c.URL.Reveal()))
		c.Name = cmp.Or(c.Name, labels[c.Type]+" "+hash[:4])
		channels[i] = channel{Channel: c, id: string(c.Type) + "-" + hash[:12]}
	}
	return channels
}

func (p *plan) channel(id string) (channel, bool) {
	if i := slices.IndexFunc(p.channels, func(c channel) bool { return c.id == id }); i >= 0 {
		return p.channels[i], true
	}
	return channel{}, false
}

func (p *plan) channelsOf(to audience) []channel {
	return slices.DeleteFunc(slices.Clone(p.channels), func(c channel) bool {
		if c.Type == config.Webhook {
			return !to.has(webhooks)
		}
		return !to.has(chats)
	})
}

// post makes one attempt. An error is the portal's own, and does not count as one.
func (n *Notifier) post(ctx context.Context, p *plan, c channel, notice *notice) (*retry.Failure, error) {
	var (
		header http.Header
		body   []byte
		err    error
	)
	mail := notice.mail()
	chat := hook.Chat{Title: mail.Headline(), Text: mail.Body(p.Site), Link: p.Site.URL(notice.Route)}
	switch c.Type {
	case config.Slack:
		body, err = chat.Slack()
	case config.Discord:
		body, err = chat.Discord()
	case config.Webhook:
		header, body, err = n.signed(ctx, c, notice)
	}
	if err != nil {
		return nil, err
	}
	return n.hooks.Post(ctx, c.URL.Reveal(), header, body), nil
}

func (n *Notifier) signed(ctx context.Context, c channel, notice *notice) (http.Header, []byte, error) {
	body, err := plainjson.Marshal(map[string]any{"type": notice.Event, "timestamp": notice.At, "data": notice.Data})
	if err != nil {
		return nil, nil, err
	}
	var key []byte
	if c.Secret.IsSet() {
		key, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(c.Secret.Reveal(), config.WebhookSecretPrefix))
	} else {
		key, err = n.ownWebhookKey(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	header, err := n.notary.Sign(ctx, key, notice.ID, n.now(), body)
	return header, body, err
}

// ownWebhookKey returns the key of the webhooks that have no secret, which the first call generates.
func (n *Notifier) ownWebhookKey(ctx context.Context) ([]byte, error) {
	var sealed []byte
	read := func(tx *store.Tx) (err error) {
		sealed, err = tx.SigningKey(webhookKeyPurpose)
		return err
	}
	err := n.store.View(ctx, read)
	if err == nil && sealed == nil {
		err = n.store.Update(ctx, func(tx *store.Tx) error {
			if err := read(tx); err != nil || sealed != nil {
				return err
			}
			key := make([]byte, 32)
			rand.Read(key)
			sealed = n.keys.vault.Seal(webhookKeyPurpose, key)
			return tx.AddSigningKey(webhookKeyPurpose, sealed)
		})
	}
	if err != nil {
		return nil, err
	}
	return n.keys.vault.Open(webhookKeyPurpose, sealed)
}
