# bench [SCENE...]
# Measure the hooks, the tree check and the ledger against their targets

need build hosts
install_to_scratch >&2
cd "$caller_dir" || exit
python3 -B "$root/tests/bench/run.py" "$@" --prefix "$prefix" --cache "$root/.cache/bench"
