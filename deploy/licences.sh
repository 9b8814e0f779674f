#!/bin/sh
# Usage: deploy/licences.sh FOLDER
# Gathers the licences and notices of all that the binary links for GOOS and GOARCH. Most ask to be passed on with it.
set -eu
out=$1
modules=$(CGO_ENABLED=0 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/portal)

printf '%s\n' "go $(go env GOROOT)" "$modules" | sort -u | while read -r module source; do
	mkdir -p "$out/$module"
	find "$source/" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' \
		-exec install -m 644 {} "$out/$module" \;
	if [ -z "$(find "$out/$module" -maxdepth 1 -type f)" ]; then
		echo "$module comes with no licence" >&2
		exit 1
	fi
done
