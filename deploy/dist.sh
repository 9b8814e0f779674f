#!/bin/sh
# Usage: deploy/dist.sh FOLDER VERSION OS/ARCH...
# Writes a release archive for each platform, and their checksums. "make dist" runs it.
set -eu
out=$1 version=$2
shift 2
mkdir -p "$out"
out=$(cd "$out" && pwd)
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT

archives=
for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=portal_${version}_${os}_$arch
	mkdir -p "$stage/$name/deploy"
	GOOS=$os GOARCH=$arch make --no-print-directory build VERSION="$version" BINARY="$stage/$name/portal$(GOOS=$os go env GOEXE)"
	GOOS=$os GOARCH=$arch deploy/licences.sh "$stage/$name/licences"
	cp -R LICENSE README.md docs examples "$stage/$name"
	cp deploy/portal.service "$stage/$name/deploy"

	if [ "$os" = windows ]; then
		archive=$name.zip
		rm -f "$out/$archive"
		(cd "$stage" && zip -qr "$out/$archive" "$name")
	else
		archive=$name.tar.gz
		tar -czf "$out/$archive" -C "$stage" --owner=0 --group=0 "$name"
	fi
	archives="$archives $archive"
done

# shellcheck disable=SC2086 # The names have no spaces.
(cd "$out" && sha256sum $archives >SHA256SUMS)
