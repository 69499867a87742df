# packages [--stories] [ARG...]
# Try what ./dev dist built, each way that it installs; or run the stories on it

[ -f build-dist/out/SHA256SUMS ] || die "nothing is built. Run ./dev dist first."
platform=$(uname -sm | tr 'A-Z ' a-z- | sed -e s/x86_64/x64/ -e s/aarch64/arm64/)
prefix=$root/build-dist/tried
rm -rf "$prefix"
mkdir "$prefix"
tar -xzf build-dist/out/bw-*-"$platform".tar.gz -C "$prefix" --strip-components 1 ||
	die "there is no tarball for this machine. Run ./dev dist $platform."
export BW=$prefix/bin/bw PYTHONPATH=tests/stories:tests/hosts:tests/probes

if [ "${1:-}" = --stories ]; then
	shift
	need build test
	# Some stories use helper programs from an ordinary build.
	build build -Dtests=enabled
	# Meson's interpreter is the one that the system's Python packages are installed for.
	python=$(sed -n '1s/^#! *//p' "$(command -v meson)")
	BW_BUILD=$root/build $python -B -m unittest discover -s tests/stories "$@"
else
	need probes
	registry=$root/.cache/probes/verdaccio-6.8.0
	private_copy npm verdaccio@6.8.0 "$registry"
	VERDACCIO=$registry/node_modules/.bin/verdaccio python3 -B -m unittest discover -s tests/packages -v "$@"
fi
