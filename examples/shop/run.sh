#!/bin/sh
# Runs the shop beside a demo portal until Ctrl-C. "make shop" calls it.
set -eu

portal_address=${PORTAL_ADDRESS:-127.0.0.1:8080}
shop_address=${SHOP_ADDRESS:-127.0.0.1:8081}
bin=$(mktemp -d)
started=

stop() {
	trap '' INT TERM
	for process in $started; do kill "$process" 2>/dev/null || true; done
	wait
	rm -rf "$bin"
}
trap stop EXIT
trap 'exit 0' INT TERM

cd "$(dirname "$0")/../.."
go build -o "$bin" ./cmd/portal ./examples/shop

"$bin/portal" demo --listen "$portal_address" --log-level warn >"$bin/sign-in" &
started=$!
# The demo prints its sign-in once it has its port, so the shop cannot follow another portal.
until [ -s "$bin/sign-in" ]; do
	kill -0 "$started" 2>/dev/null
	sleep 0.2
done
cat "$bin/sign-in"

"$bin/shop" -listen "$shop_address" -portal "http://$portal_address" &
started="$! $started"
wait $!
