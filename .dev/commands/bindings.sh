# bindings [python|node]
# Build the wheel and the npm tarball, install each elsewhere and test it

case $#:${1:-} in
0: | 1:python | 1:node) ;;
*) die "usage: ./dev bindings [python|node]" ;;
esac

need build bindings
# apt installs its Python packages for this interpreter, whichever comes first on the PATH.
# shellcheck disable=SC2034 # test_installed reads it.
test_python=$([ "$manager" = apt ] && echo /usr/bin/python3 || echo python3)
test_installed tests/bindings -p "test_${1:-*}.py"
