# Two replicas on PostgreSQL behind Caddy. docs/installing.md says how to start it.
name: status-portal

x-replica: &replica
  build: ..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  # The drain (5 s), and 25 s for requests, sockets and jobs to end.
  stop_grace_period: 30s
  environment:
    PORTAL_BASE_URL: ${PORTAL_BASE_URL:-http://localhost:8080}
    PORTAL_DATABASE_URL: postgres://portal:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/portal
    PORTAL_SECRET_KEY: ${PORTAL_SECRET_KEY:?set it in deploy/.env}
  # The replicas do not wait for a healthy database: they serve the last status without it.
  depends_on: [postgres]

services:
  # With a fixed host name, a new container takes up its predecessor's jobs at once.
  portal-a:
    <<: *replica
    hostname: portal-a
    volumes: ["portal-a:/data", "./config:/etc/portal:ro"]
  portal-b:
    <<: *replica
    hostname: portal-b
    volumes: ["portal-b:/data", "./config:/etc/portal:ro"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: portal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    depends_on: [portal-a, portal-b]
    networks:
      default:
        # config/portal.yaml trusts this address, and no other.
        ipv4_address: 172.30.80.254

networks:
  default:
    ipam:
      config: [{subnet: 172.30.80.0/24}]

volumes:
  portal-a:
  portal-b:
  postgres:
  caddy:
