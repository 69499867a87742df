# test [NAME...]
# Run the unit, story and structure tests, or only those named

need build test
build build -Dtests=enabled
install_for_tests build
run_tests build "$@"
