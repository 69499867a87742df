# threads
# Use separate handles from separate threads under ThreadSanitizer

need build test
step "Building in build-threads"
[ -f build-threads/build.ninja ] ||
	quietly meson setup build-threads -Dtests=enabled -Db_sanitize=thread -Db_lundef=false -Doptimization=0
quietly ninja -C build-threads tests/threads/handles
# Older runtimes cannot cope with the wide address randomisation of newer kernels.
! command -v setarch >/dev/null || meson() { setarch -R meson "$@"; }
run_tests build-threads threads
