# Both replicas read this file, and reload it when it changes. docs/configuration.md has every key.
page:
  title: Status

# Caddy's address in compose.yaml.
trustedProxies: [172.30.80.254]
