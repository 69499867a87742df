#!/bin/sh
# bw's launcher. The npm package and the Claude Code plugin start their programs through it.
#
# The programs run from a folder of their own in the person's home, not from the package. Hooks name them by
# their path, and a package's path ends with a cleared npx cache, an upgrade or another version of Node.
version=@VERSION@
home=${XDG_DATA_HOME:-$HOME/.local/share}/better-workflows
# This file says that the folder holds this very build, or a later release.
seen=$home/seen/@BUILD@

fail() {
	printf 'bw: %s\n' "$*" >&2
	exit 1
}

platform() {
	case $(uname -sm) in
	"Linux x86_64") echo linux-x64 ;;
	"Linux aarch64") echo linux-arm64 ;;
	"Darwin x86_64") echo darwin-x64 ;;
	"Darwin arm64") echo darwin-arm64 ;;
	*) fail "there are no programs for $(uname -sm). Build bw from its source." ;;
	esac
}

own_folder() {
	file=$0
	while target=$(readlink "$file"); do
		case $target in
		/*) file=$target ;;
		*) file=$(dirname "$file")/$target ;;
		esac
	done
	CDPATH='' cd -P "$(dirname "$file")" && pwd
}

# Looks where Node would. On a Mac, a Node that runs under Rosetta has installed the Intel package.
find_archive() {
	wanted=$(platform) && folder=$(own_folder) || exit
	while [ -n "$folder" ]; do
		for each in "$wanted" "$([ "$wanted" != darwin-arm64 ] || echo darwin-x64)"; do
			archive=$folder/node_modules/@NAME@-$each/programs-$version.tar
			[ ! -f "$archive" ] || return 0
		done
		folder=${folder%/*}
	done
	fail "the package @NAME@-$wanted $version is missing. Install it, or install again with optional dependencies."
}

holds_later_release() {
	held=$("$home/bin/bw" --version 2>/dev/null) && held=${held#bw } && [ "$held" != "$version" ] &&
		[ "$(printf '%s\n' "$held" "$version" | sort -t. -k1,1n -k2,2n -k3,3n | tail -n 1)" = "$held" ]
}

# Each file arrives by one rename, so a hook that runs meanwhile, or a second launcher, never finds half of one.
unpack() (
	mkdir -p "$home" && cd "$home" && fresh=$(mktemp -d unpacking.XXXXXX) || exit
	trap 'rm -rf "$fresh"' EXIT
	tar -xof "$archive" -C "$fresh" && files=$(cd "$fresh" && find bin libexec share ! -type d) || exit
	(cd "$fresh" && find . -type d) | xargs mkdir -p || exit
	for file in $files; do
		mv -f "$fresh/$file" "$file" || exit
	done
	find libexec/bw share/bw ! -type d | grep -vxF "$files" | while IFS= read -r file; do rm -f "$file"; done
)

case ${0##*/} in
bw-hook-*) program=$home/libexec/bw/${0##*/} ;;
*) program=$home/bin/bw ;;
esac
if [ ! -e "$seen" ] || [ ! -x "$program" ]; then
	if [ ! -x "$program" ] || ! holds_later_release; then
		find_archive
		unpack || fail "cannot unpack the programs into $home. Make room there, or set XDG_DATA_HOME."
	fi
	mkdir -p "$home/seen" && : >"$seen"
fi
exec "$program" "$@"
