#!/bin/sh
# build.sh FOLDER MACHINE CC AR: leaves the static library and its headers in FOLDER.
set -eu
source=$(cd "$(dirname "$0")" && pwd)
rm -rf "$1/work"
mkdir "$1/work"
cd "$1/work"
trap '[ $? = 0 ] || tail -n 40 log >&2' EXIT

# macOS files a terminal's description under the hex code of its first letter. configure cannot see that from here.
case $2 in
*darwin) by_letter=no ;;
*) by_letter=yes ;;
esac
# zig builds its C library anew for each way of optimising, so these are the options of the rest.
# With the usual short ospeed, macOS needs a header that zig lacks.
{
	"$source/configure" --host="$2" --build="$("$source/config.guess")" --with-build-cc=cc \
		CC="$3 -O2 -g0 -s" AR="$4" RANLIB=: CFLAGS=-w cf_cv_mixedcase=$by_letter cf_cv_ar_flags=rcs \
		--enable-widec --without-debug --without-ada --without-cxx --without-cxx-binding --without-gpm \
		--without-manpages --without-progs --without-tests --disable-db-install --with-ospeed=unsigned \
		--with-default-terminfo-dir=/usr/share/terminfo \
		--with-terminfo-dirs=/etc/terminfo:/lib/terminfo:/usr/share/terminfo
	make -C include
	make -C ncurses libs
} >log 2>&1
cp lib/libncursesw.a include/curses.h include/ncurses_dll.h include/term.h include/unctrl.h ..
