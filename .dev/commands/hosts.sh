# hosts HOST
# Run the stories inside a private copy of a real agent, such as claude-code

[ $# -ge 1 ] || die "usage: ./dev hosts HOST"
need build hosts
install_to_scratch
step "Testing in $1"
python3 -B tests/hosts/run.py "$@" --prefix "$prefix" --cache "$root/.cache/hosts"
