package config

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
)

// Digest stands for all that replicas should agree on: config with its
// variables filled in, and the base URL. The key keeps it from revealing a secret.
func (s *Settings) Digest(config *Config, key []byte) (string, error) {
	mac := hmac.New(sha256.New, key)
	// A zone and a Secret leave their values out of JSON.
	err := json.NewEncoder(mac).Encode([]any{config, config.Page.Zone.String(), config.Notices.Secrets(), s.BaseURL})
	return hex.EncodeToString(mac.Sum(nil)[:8]), err
}
