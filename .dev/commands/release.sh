# release [TEST...]
# Try the tarball, the .deb files, a clone, a subproject and other toolchains

need build test deb fuzz
install_to_scratch
step "Trying what is committed, each way that it ships"
cd tests/release || exit
BW=$prefix/bin/bw PYTHONPATH=../stories python3 -B -m unittest -v "${@:-test_release}"
