# openspec
# Validate and archive a change of bw sdd with a private copy of the real openspec

need build hosts
copy=$root/.cache/openspec-1.13.2
private_copy npm @fission-ai/openspec@1.13.2 "$copy"
export OPENSPEC=$copy/node_modules/.bin/openspec
test_installed tests/openspec -v "$@"
