# hosts [--latest] [HOST]
# Run the stories in a private copy of each real agent, or of one, such as claude-code

need build hosts
install_to_scratch
step "Testing in real hosts: ${*:-all}"
python3 -B tests/hosts/run.py "$@" --prefix "$prefix" --cache "$root/.cache/hosts"
