# lint [PATH...]
# Run clang-format, clang-tidy, shellcheck, flake8, mypy, tsc and Biome

need build test lint
# clang-tidy reads the compiler's flags, and any generated header, from a build.
build build -Dtests=enabled

sources=$(git ls-files --cached --others --exclude-standard -- "$@" | grep -v '^subprojects/') ||
	die "no source file matches: $*"
failed=

# check PATTERN BATCH LINTER...: runs the linter on the files that match, BATCH at a time on each core.
check() {
	local pattern=$1 batch=$2 file files=()
	shift 2
	while read -r file; do
		if [[ -f $file && $file =~ $pattern ]]; then files+=("$file"); fi
	done <<<"$sources"
	[ ${#files[@]} -gt 0 ] || return 0
	step "$1: ${#files[@]} files"
	# clang-tidy counts the warnings that it hid in system headers, even with --quiet.
	printf '%s\0' "${files[@]}" | xargs -0 -n "$batch" -P "$(getconf _NPROCESSORS_ONLN)" "$@" 2>&1 |
		sed '/^[0-9]* warnings* generated\.$/d' || failed="$failed $1"
}

check '\.[ch]$' 50 clang-format --dry-run --Werror
check '^dev$|^\.ci/run$|\.sh$' 50 shellcheck
check '\.py$' 500 flake8
# One file to a process: the analyser's va_list checks misfire on every file after the first.
# It gets the budget of its own shallow mode; the usual one takes three times as long.
check '\.c$' 1 clang-tidy -p build --quiet --extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=75000} \
	--extra-arg="-I$root/libbw/include" \
	--extra-arg="-isystem$(node -p 'path.resolve(process.execPath, "../../include/node")')"

if grep -q '^bindings/python/.*\.py$' <<<"$sources"; then
	step "mypy: the Python binding"
	mypy --strict --cache-dir .cache/mypy bindings/python/src bindings/python/examples || failed="$failed mypy"
fi

# check_package DIR PATH...: tsc, and Biome on those paths, in the versions that DIR/package.json names.
check_package() {
	local dir=$1
	shift
	grep -qE "^$dir/.*\.(ts|m?js)$" <<<"$sources" || return 0
	step "tsc and Biome: $dir"
	(
		cd "$dir" || exit
		if [ ! node_modules/complete -nt package.json ]; then
			quietly npm install --no-audit --no-fund --no-package-lock --ignore-scripts || exit
			touch node_modules/complete
		fi
		node_modules/.bin/tsc && quietly node_modules/.bin/biome ci --error-on-warnings "$@"
	) || failed="$failed tsc/Biome"
}

check_package bw-hooks common opencode pi
check_package bindings/node build.js examples lib test

[ -z "$failed" ] || die "these linters found faults:$failed"
echo "Lint is clean."
