#!/bin/sh
# name-hooks.sh BIN_DIR HOOKS_DIR NAME...: Meson runs this to give the installed bw each hook's name too.
# The links are hard, because a hook is registered by its real path.
set -eu
cd "$MESON_INSTALL_DESTDIR_PREFIX"
bin=$1 hooks=$2
shift 2
mkdir -p "$hooks"
for name in "$@"; do
	ln -f "$bin/bw" "$hooks/$name"
done
