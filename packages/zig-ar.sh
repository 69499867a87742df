#!/bin/sh
# zig as an archiver. Meson asks for thin archives, with a final T, which zig's linker cannot read.
operation=${1%T}
shift
exec zig ar "$operation" "$@"
