# bindings [python|node]
# Build the wheel and the npm tarball, install each elsewhere and test it

case $#:${1:-} in
0: | 1:python | 1:node) ;;
*) die "usage: ./dev bindings [python|node]" ;;
esac

need build bindings
install_to_scratch
# apt installs its Python packages for this interpreter, whichever comes first on the PATH.
python=$([ "$manager" = apt ] && echo /usr/bin/python3 || echo python3)
step "Testing the bindings"
BW=$prefix/bin/bw PYTHONPATH=tests/stories \
	"$python" -B -m unittest discover -s tests/bindings -p "test_${1:-*}.py"
