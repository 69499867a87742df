# sanitize [NAME...]
# Run the unit tests and stories under ASan and UBSan

need build test
# Clang leaves the sanitizers' symbols undefined in a shared library.
build build-sanitize -Dtests=enabled -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1
install_for_tests build-sanitize
export ASAN_OPTIONS=detect_stack_use_after_return=1
export LSAN_OPTIONS="suppressions='$root/tests/tools/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
# The structure tests inspect and link against the library as it ships, which this one is not.
run_tests build-sanitize --no-suite structure --timeout-multiplier 3 "$@"
