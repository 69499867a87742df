# What the commands share. They run in the checkout; `caller_dir` is where the person typed ./dev.

# shellcheck disable=SC2034
caller_dir=$PWD
cd "$root" || exit

step() {
	printf '== %s\n' "$*" >&2
}

die() {
	printf 'dev: %s\n' "$*" >&2
	exit 1
}

# shellcheck source=.dev/packages.sh
. .dev/packages.sh

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
	local output
	output=$("$@" 2>&1) || {
		printf '%s\n' "$output" >&2
		return 1
	}
}

# build DIR [MESON_OPTION...]: configuring every time applies the options and finds new test files.
build() {
	local dir=$1
	shift
	step "Building in $dir"
	[ ! -f "$dir/meson-private/coredata.dat" ] || set -- --reconfigure "$@"
	# A newer compiler's new warning should stop a change from landing, not a user from building.
	quietly meson setup "$dir" "-Dwerror=$([ -n "${CI:-}" ] && echo true || echo false)" "$@"
	if [ -t 1 ]; then
		ninja -C "$dir"
	else
		ninja -C "$dir" --quiet
	fi
}

# install_for_tests DIR: once, for every test to copy.
install_for_tests() {
	export BW_STAGED=$root/$1/staged
	rm -rf "$BW_STAGED"
	meson install -C "$1" --no-rebuild --quiet --destdir "$BW_STAGED"
}

# run_tests DIR [MESON_TEST_ARGUMENT...]
run_tests() {
	local dir=$1 status=0
	shift
	step "Testing in $dir"
	rm -f "$dir/meson-logs/testlog.json"
	# Many tests mostly wait, for a disk or a timer.
	MESON_TESTTHREADS=$(($(getconf _NPROCESSORS_ONLN) + 2)) \
		meson test -C "$dir" --no-rebuild --print-errorlogs "$@" || status=$?
	[ -f "$dir/meson-logs/testlog.json" ] || die "no test ran. \`meson test -C $dir --list\` names them."
	python3 tests/tools/count_results.py "$dir/meson-logs/testlog.json"
	return $status
}

# install_to PREFIX: the optimised build, as users get it.
install_to() {
	build build-release --prefix "$1" -Dtests=disabled
	step "Installing to $1"
	meson install -C build-release --no-rebuild --quiet
}

# Sets `prefix` to a fresh install that is ours to throw away.
install_to_scratch() {
	prefix=$root/build-release/prefix
	rm -rf "$prefix"
	install_to "$prefix"
}

# test_installed FOLDER [UNITTEST_ARGUMENT...]: the tests in that folder, against a fresh install.
test_installed() {
	install_to_scratch
	step "Testing $1"
	BW=$prefix/bin/bw PYTHONPATH=tests/stories "${test_python:-python3}" -B -m unittest discover -s "$@"
}
