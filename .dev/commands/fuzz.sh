# fuzz [SECONDS [NAME...]]
# Fuzz the reader, the policy, the ledger and the runners, 60 s each

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || die "\"$seconds\" is not a number of seconds. Try: ./dev fuzz 60"
[ $# -eq 0 ] || shift
if [ $# -eq 0 ]; then
	for seeds in tests/fuzz/*.seeds; do set -- "$@" "$(basename "$seeds" .seeds)"; done
fi
for name in "$@"; do
	[ -f "tests/fuzz/$name.seeds" ] || die "there is no fuzz target \"$name\" in tests/fuzz."
done

need build test fuzz
step "Building in build-fuzz"
# Tracing each comparison makes the catalogue's tables several times slower to search.
[ -f build-fuzz/build.ninja ] ||
	CC=clang quietly meson setup build-fuzz -Dtests=enabled -Db_sanitize=address,undefined -Db_lundef=false \
		-Doptimization=1 -Dc_args=-fsanitize=fuzzer-no-link\ -fno-sanitize-coverage=trace-cmp
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1

for name in "$@"; do
	quietly ninja -C build-fuzz "tests/fuzz/fuzz-$name"
	# What a run finds stays here, and the next run starts from it.
	corpus=build-fuzz/corpus/$name
	log=build-fuzz/$name.log
	mkdir -p "$corpus"
	count=0
	while IFS= read -r seed; do
		count=$((count + 1))
		printf '%b' "$seed" >"$corpus/seed-$count"
	done <"tests/fuzz/$name.seeds"

	step "Fuzzing the $name for $seconds s"
	if ! "build-fuzz/tests/fuzz/fuzz-$name" "$corpus" -max_total_time="$seconds" -max_len=1024 -timeout=20 \
		-artifact_prefix="build-fuzz/$name-" >"$log" 2>&1; then
		tail -n 60 "$log" >&2
		die "the $name failed. To repeat it, give build-fuzz/tests/fuzz/fuzz-$name the file named above."
	fi
	tail -n 1 "$log"
done
