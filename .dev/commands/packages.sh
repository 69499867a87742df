# packages [--MODE] [ARG...]
# Try each way to install what ./dev dist built; or run its --stories, or arm64's --emulated

# What is played under emulation unless others are named. The whole suite would take too long there.
gate_stories=(evidence outcomes policy pushes guard ledger watch)

# unpack PLATFORM: sets `prefix`, and puts the tarball where the tests look for an install to copy.
unpack() {
	local tarballs=(build-dist/out/bw-*-"$1".tar.gz)
	[ -f "${tarballs[0]}" ] || die "there is no tarball for $1. Run ./dev dist $1."
	export BW_STAGED=$root/build-dist/tried/$1
	prefix=$BW_STAGED/usr/local
	rm -rf "$BW_STAGED"
	mkdir -p "$prefix"
	tar -xzf "${tarballs[0]}" -C "$prefix" --strip-components 1
}

# Without a handler in the kernel, an Arm program cannot be started, even by another. So a script takes the
# place of each, and starts qemu.
emulate() {
	local program
	export BW_EMULATED=1
	for program in "$prefix"/bin/* "$prefix"/libexec/bw/*; do
		mv "$program" "$program.arm64"
		cat >"$program" <<-END
			#!/bin/sh
			exec $(command -v qemu-aarch64) -0 "\$0" "\$($(command -v readlink) -f "\$0").arm64" "\$@"
		END
		chmod +x "$program"
	done
}

# Some stories use its helper programs, and the packages are compared with what it installs.
ordinary_build() {
	need build test
	build build -Dtests=enabled
}

native=$(uname -sm | tr 'A-Z ' a-z- | sed -e s/x86_64/x64/ -e s/aarch64/arm64/)
case ${1:-} in
--stories)
	shift
	unpack "$native"
	ordinary_build
	run_tests build --suite stories "$@"
	;;
--emulated)
	shift
	unpack linux-arm64
	need emulated
	emulate
	ordinary_build
	[ $# -gt 0 ] || set -- "${gate_stories[@]}"
	run_tests build --suite stories --timeout-multiplier 4 "$@"
	;;
*)
	unpack "$native"
	ordinary_build
	install_for_tests build
	need probes
	if [ "$(id -u)" = 0 ] && grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
		need minimal
		export BW_MINIMAL=1
	else
		step "Trying them on this system. As root on Debian 12, they would be tried in a minimal Debian"
	fi
	registry=$root/.cache/probes/verdaccio-6.8.0
	private_copy npm verdaccio@6.8.0 "$registry"
	export PYTHONPATH=packages:tests/stories:tests/hosts:tests/probes
	BW=$prefix/bin/bw VERDACCIO=$registry/node_modules/.bin/verdaccio \
		python3 -B -m unittest discover -s tests/packages -v "$@"
	;;
esac
