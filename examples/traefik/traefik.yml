# Puts the portal's gate in front of an application, with Traefik 3.7 or later.
# Run "traefik --configFile=traefik.yml" in this folder. See docs/gates.md.
global:
  checkNewVersion: false
  sendAnonymousUsage: false

entryPoints:
  web:
    address: 127.0.0.1:8000
    http:
      # The gate judges dot segments both before and after they are resolved, so
      # it needs the path as sent. Remove this if you add routers that match paths.
      sanitizePath: false

  # forwardAuth has no timeout to set, and answers 500 while the portal is down.
  # So it asks through this entry point, which must stay on loopback.
  gate:
    address: 127.0.0.1:8001
    forwardedHeaders:
      trustedIPs: [127.0.0.1/32]

providers:
  file:
    filename: routes.yml
