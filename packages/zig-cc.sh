#!/bin/sh
# zig as a C compiler. Meson before 1.6 does not know its linker, which takes the options of LLD.
case " $* " in
*" -Wl,--version "*) echo "LLD, or its like, of zig $(zig version)" ;;
*) exec zig cc "$@" ;;
esac
