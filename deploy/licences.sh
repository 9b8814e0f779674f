#!/bin/sh
# Usage: deploy/licences.sh FOLDER
# Gathers the licences and notices of all that the binary links for GOOS and GOARCH, as most ask to be passed on with it.
set -eu
out=$1
list() { CGO_ENABLED=0 go list -deps -f "{{if and .Module (not .Module.Main)}}$1{{end}}" ./cmd/portal; }
modules=$(list '{{.Module.Path}} {{.Module.Version}}')
packages=$(list '{{.ImportPath}} {{.Dir}} {{.Module.Dir}}')

# gather SOURCE NAME copies the licences that lie directly in a folder.
gather() {
	find "$1/" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' | while read -r file; do
		mkdir -p "$out/$2"
		install -m 644 "$file" "$out/$2"
	done
}

gather "$(go env GOROOT)" go
# A package that was borrowed from elsewhere has a licence of its own, somewhere below its module's.
echo "$packages" | while read -r name folder root; do
	while gather "$folder" "$name" && [ "$folder" != "$root" ]; do
		name=${name%/*} folder=${folder%/*}
	done
done

echo "$modules" | sort -u >"$out/modules.txt"
while read -r module _; do
	if [ -z "$(find "$out/$module" -maxdepth 1 -type f 2>/dev/null)" ]; then
		echo "$module comes with no licence" >&2
		exit 1
	fi
done <"$out/modules.txt"
